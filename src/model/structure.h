/* A crystal's full cell, as readers build it and analyses use it. */
#ifndef VS_MODEL_STRUCTURE_H
#define VS_MODEL_STRUCTURE_H

#include "model/atom.h"
#include "model/cell.h"
#include "model/chemistry.h"
#include "model/symmetry.h"

#define VS_MAX_ATOMS 2000000

#define vs_too_many_atoms(err)                                                                     \
    vs_fail(err, VS_ERR_INPUT, "there are more atoms than the limit of %d; use a smaller cell",    \
            VS_MAX_ATOMS)

struct vs_structure {
    uint64_t serial; /* from 1; unlike its address, no later structure has the same */
    char *name, *path;
    vs_cell cell;
    vec3 origin; /* of the cell along the file's Cartesian axes, where its matrix shifts it */
    vs_atoms atoms;
    vs_operators operators; /* by which the file was expanded; the atoms need not keep to them */
    bool has_charges;
    /* The elements that the file has, though perhaps no atom shows them: those that lost a shared
     * site to another element, and those of its formula that suit a zeolite's T sites. */
    bool hidden_elements[VS_ELEMENT_COUNT];
    vs_warnings warnings;
    size_t frame, frame_count;
    double read_time;
    const char *format; /* NULL unless it was read */
    double min_occupancy;
    vs_disorder disorder;
    vs_solvent solvent;
    /* Of each site before symmetry was applied; empty where there is none. */
    VS_LIST(vec3) listed_positions;
    vs_shared_chemistry *chemistry; /* NULL until it is prepared */

    /* Set by vs_structure_finish(). */
    size_t element_counts[VS_ELEMENT_COUNT];
    char *formula;
    vs_structure_info info;
};

/* An empty structure, for a reader to give a cell and atoms. */
vs_status vs_structure_init(const char *name, const char *path, vs_structure **out, vs_error *err);

/* Gives it a cell and whole atoms, from the arguments of vs_structure_new(). */
vs_status vs_set_atoms(vs_structure *structure, const double cell[6], size_t atom_count,
                       const char *const *elements, const double *positions, vs_error *err);
/* Moves the atoms into the cell, and fails if there are none. */
vs_status vs_wrap_atoms(vs_structure *structure, vs_error *err);
/* Adds the atoms that go to `removed`. True if there are any. */
bool vs_remove_solvent(vs_atoms *atoms, vs_solvent which, size_t removed[VS_ELEMENT_COUNT]);
/* One for each atom; NULL for none. */
void vs_set_charges(vs_structure *structure, const double *charges);
/* Derives the rest. Nothing may change once the structure is handed out. */
vs_status vs_structure_finish(vs_structure *structure, vs_error *err);

/* In g/cm³. `masses` are by element, in g/mol; NULL: the periodic table's. */
double vs_density(const vs_structure *structure, const double masses[VS_ELEMENT_COUNT]);

vs_status vs_structure_copy(const vs_structure *structure, vs_structure **out, vs_error *err);
/* As vs_structure_new(), but without its chemistry, for a device's self-test. */
vs_status vs_plain_structure_new(const double cell[6], size_t atom_count,
                                 const char *const *elements, const double *positions,
                                 vs_structure **out, vs_error *err);
/* Hands the structure out or, after a failure, releases it. Returns status. */
vs_status vs_structure_unless_failed(vs_status status, vs_structure **out);

#endif
