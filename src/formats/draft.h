/* What a reader finds in one frame, before symmetry makes a structure of it. */
#ifndef VS_FORMATS_DRAFT_H
#define VS_FORMATS_DRAFT_H

#include "crystal/sites.h"
#include "formats/scan.h"

#define VS_MAX_COORDINATE 1e6 /* in cells */

/* The ways in which a file gives its symmetry, the most trusted first. Any may be empty. */
typedef struct {
    vs_operators listed;
    vs_span hall, symbol, number;
    vs_span choice; /* of origin or axes, where it is not part of the symbol */
} vs_given_symmetry;

typedef struct {
    size_t site;
    int element;
} vs_other_reading;

typedef struct {
    vs_structure *structure; /* the reader gives it the cell, and any warnings */
    vs_listed_sites sites;
    vs_given_symmetry symmetry;

    /* Labels that leave room for doubt, and the first of each kind. */
    VS_LIST(vs_other_reading) other_readings;
    vs_span ambiguous, guessed;
    bool prefers_one_letter; /* the file shows that CA1 is carbon */

    /* Beside a force field's types, such as Ob1 or Hw1, Ho1 may be hydrogen. */
    vs_span symbols[VS_ELEMENT_COUNT]; /* the first name that spells out each element */
    vs_span water_type, other_type;
} vs_draft;

/* As a type, a bare CA is calcium. As a label it may be carbon, and CA1 may be so as either. Where
 * a format has one column for both, it holds labels. */
typedef enum { VS_TYPE, VS_LABEL } vs_naming;

/* Adds a full site with no charge. */
vs_status vs_draft_add(vs_draft *draft, vs_span name, vs_naming naming, vec3 position,
                       vs_error *err);
vs_status vs_draft_add_element(vs_draft *draft, int element, size_t line, vec3 position,
                               vs_error *err);
/* Adds the site of a `name x y z` row, and leaves the rest of the row. */
vs_status vs_draft_add_row(vs_draft *draft, vs_span *row, vs_error *err);

/* These three concern the site added last. */
void vs_draft_label(vs_draft *draft, vs_span label);
vs_status vs_draft_charge(vs_draft *draft, vs_span word, vs_error *err);
vs_status vs_draft_occupancy(vs_draft *draft, vs_span word, vs_error *err);

/* Reads a stated number of atoms, which must be within the limit. */
vs_status vs_read_atom_count(vs_span word, size_t *count, vs_error *err);
/* Fails unless the sites added are as many as `word` states. */
vs_status vs_draft_check_count(const vs_draft *draft, vs_span word, size_t count, vs_error *err);

/* Give the structure its cell. A failure names the line of `where`. */
vs_status vs_draft_cell(vs_draft *draft, const double parameters[6], vs_span where, vs_error *err);
vs_status vs_draft_lattice(vs_draft *draft, const mat3 *vectors, vs_span where, vs_error *err);

/* These two make the sites' Cartesian positions fractional. The second is for a file that gives the
 * matrix for it at `where`, and fails unless that suits the cell. */
void vs_draft_from_cartesian(vs_draft *draft, const mat3 *lattice);
vs_status vs_draft_scale(vs_draft *draft, mat3 matrix, vec3 shift, vs_span where, vs_error *err);

/* Gives the structure its atoms. */
vs_status vs_draft_finish(vs_draft *draft, double min_occupancy, vs_error *err);
/* Leaves the structure. */
void vs_draft_free(vs_draft *draft);

#endif
