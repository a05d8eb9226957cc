/* What a reader finds in one frame: the cell, the symmetry and the sites, as the file lists
 * them. */
#ifndef VS_IO_RAW_STRUCTURE_H
#define VS_IO_RAW_STRUCTURE_H

#include "io/expand_sites.h"
#include "io/labels.h"

/* The ways in which a file gives its symmetry, the most trusted first. Any may be empty. */
typedef struct {
    vs_operators listed;
    vs_span hall, symbol, number;
    vs_span choice; /* of origin or axes, where it is not part of the symbol */
} vs_given_symmetry;

/* The column that an atom's element is read from. Where a format has only one, it holds labels. */
typedef enum {
    VS_SYMBOL, /* holds nothing but elements, so CA is calcium */
    VS_TYPE,   /* is meant for elements, but some programs put a force field's types there */
    VS_LABEL   /* holds any name, so CA and even Ca may be carbon */
} vs_naming;

/* A site whose name may stand for either of two elements. */
typedef struct {
    size_t site;
    vs_span name;
    vs_label label;
    vs_naming naming;
    bool is_aligned_as_light; /* in a PDB file, it begins in the column of one-letter elements */
} vs_doubt;

typedef struct {
    vs_structure *structure; /* the reader gives it the cell, and any warnings */
    const vs_read_options *options;
    vs_listed_sites sites;
    vs_given_symmetry symmetry;

    /* The names that leave room for doubt, and what the file offers to settle them. */
    VS_LIST(vs_doubt) doubts;
    vs_element_set stated; /* by its formula or its list of types; empty if it has neither */
    bool has_formula;
    vs_span first_label[VS_ELEMENT_COUNT]; /* that gave each element, of those not in doubt */
    bool has_mixed_case;        /* it writes Zn1, so it would not write CA1 for calcium */
    bool has_force_field_types; /* such as Ob or HA, in a column that is meant for elements */
    vs_span guessed;            /* the first name that is read by convention, as T1 is */
} vs_raw_structure;

/* These add a fully occupied site with no charge. Its label is the name, unless `label` gives
 * another. */
vs_status vs_raw_add(vs_raw_structure *raw, vs_span name, vs_naming naming, vec3 position,
                     vs_error *err);
vs_status vs_raw_add_labelled(vs_raw_structure *raw, vs_span name, vs_naming naming, vs_span label,
                              vec3 position, vs_error *err);
vs_status vs_raw_add_element(vs_raw_structure *raw, int element, size_t line, vec3 position,
                             vs_error *err);
/* Adds the site of a `name x y z` row, and leaves the rest of the row. */
vs_status vs_raw_add_row(vs_raw_structure *raw, vs_span *row, vs_error *err);

/* These six concern the site added last. */
void vs_raw_set_label(vs_raw_structure *raw, vs_span label);
void vs_raw_set_disorder(vs_raw_structure *raw, vs_span assembly, vs_span group);
void vs_raw_set_charge(vs_raw_structure *raw, double charge);
vs_status vs_raw_set_occupancy(vs_raw_structure *raw, double occupancy, vs_error *err);
vs_status vs_raw_read_charge(vs_raw_structure *raw, vs_span word, vs_error *err);
vs_status vs_raw_read_occupancy(vs_raw_structure *raw, vs_span word, vs_error *err);

/* Reads a stated number of atoms, which must be within the limit. */
vs_status vs_read_atom_count(vs_span word, size_t *count, vs_error *err);
/* Fails unless the sites added are as many as `word` states. */
vs_status vs_raw_check_count(const vs_raw_structure *raw, vs_span word, size_t count,
                             vs_error *err);

/* Give the structure its cell. A failure names the line of `where`. */
vs_status vs_raw_set_cell(vs_raw_structure *raw, const double parameters[6], vs_span where,
                          vs_error *err);
vs_status vs_raw_set_lattice(vs_raw_structure *raw, const mat3 *vectors, vs_span where,
                             vs_error *err);
/* Takes the three lengths and the three angles off a row. */
vs_status vs_raw_take_cell(vs_raw_structure *raw, vs_span *row, vs_error *err);
/* For a file that has no cell. Fails unless the options give one, saying what the file `lacks`. */
vs_status vs_raw_cell_from_option(vs_raw_structure *raw, const char *lacks, vs_error *err);
/* Warns if `pbc`, such as "T T F", says that the cell does not repeat along some axis. */
vs_status vs_raw_check_periodic(vs_raw_structure *raw, vs_span pbc, vs_error *err);
/* The six parameters that the options give, or NULL. */
const double *vs_cell_option(const vs_read_options *options);

/* These two make the sites' Cartesian positions fractional. The second is for a file that gives the
 * matrix for it at `where`, and fails unless that suits the cell. */
void vs_raw_from_cartesian(vs_raw_structure *raw, const mat3 *lattice);
vs_status vs_raw_from_axes(vs_raw_structure *raw, mat3 matrix, vec3 shift, vs_span where,
                           vs_error *err);
/* Like the second, but only notes the file's axes and origin, and leaves the sites as they are. */
vs_status vs_raw_set_axes(vs_raw_structure *raw, mat3 matrix, vec3 shift, vs_span where,
                          vs_error *err);

/* Frees all but the structure. */
void vs_raw_free(vs_raw_structure *raw);

#endif
