/* Lennard-Jones parameters and charges, by atom type. */
#ifndef VS_ENERGY_FORCEFIELD_H
#define VS_ENERGY_FORCEFIELD_H

#include <limits.h>

#include "crystal/structure.h"

#define VS_MAX_EPSILON 1e5 /* K */
#define VS_MAX_SIGMA 20.0
#define VS_MAX_CHARGE 10.0

typedef struct {
    double epsilon, sigma; /* K and Å */
} vs_well;

typedef struct {
    char type[VS_NAME_SIZE]; /* a trailing _ stands for any ending */
    vs_well well;            /* NAN for a potential of another form */
} vs_rule;

typedef struct {
    char type[VS_NAME_SIZE];
    double charge;
    int element; /* 0 for none */
} vs_pseudo_atom;

/* Stands in for mixing. */
typedef struct {
    char types[2][VS_NAME_SIZE];
    vs_well well;
} vs_pair_rule;

struct vs_forcefield {
    char *source; /* "uff", "trappe-zeo" or a path */
    bool built_in, shifted, tail_corrections, geometric_sigma;
    VS_LIST(vs_rule) rules; /* later ones win */
    VS_LIST(vs_pseudo_atom) atoms;
    VS_LIST(vs_pair_rule) pairs;
};

/* What an atom is looked up by, in turn: its label, that without its number, and its element. */
typedef struct {
    char at[3][VS_NAME_SIZE];
    size_t symbol_length;
} vs_type_names;

/* Without an element, only the label counts. */
void vs_names_of(const vs_forcefield *ff, const char *label, int element, vs_type_names *names);

/* NULL where there is none. */
const vs_rule *vs_rule_for(const vs_forcefield *ff, const vs_type_names *names);
const vs_pseudo_atom *vs_pseudo_atom_for(const vs_forcefield *ff, const vs_type_names *names);
const vs_well *vs_pair_for(const vs_forcefield *ff, const vs_type_names *names, const char *type);

vs_well vs_mixed(const vs_forcefield *ff, vs_well a, vs_well b);

#define VS_FORCEFIELD_FILES 3
void vs_forcefield_file(const char *folder, size_t index, char path[PATH_MAX]);
/* Fills a force field that has only its source. */
vs_status vs_read_forcefield_folder(vs_forcefield *ff, vs_error *err);

#endif
