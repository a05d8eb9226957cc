/* A force field: Lennard-Jones parameters and charges by atom type, and how atoms find theirs. */
#ifndef VS_MODEL_FORCEFIELD_H
#define VS_MODEL_FORCEFIELD_H

#include "model/probe.h"

#define VS_MAX_EPSILON 1e5 /* K */
#define VS_MAX_SIGMA 20.0
#define VS_MAX_CHARGE 10.0

typedef struct {
    double epsilon, sigma; /* K and Å */
    /* In u, for a Feynman-Hibbs term; else 0. A type's is that of two of its atoms, as in RASPA. */
    double reduced_mass;
} vs_lj_params;

/* People keep one set of files for many jobs, so a row that cannot be used is an error only for a
 * job that needs it. Such a row has a `fault`, which says what is wrong and where. */
typedef struct {
    char type[VS_NAME_SIZE]; /* a trailing _ stands for any ending */
    vs_lj_params well;
    bool is_fallback; /* UFF's, for an element that the force field itself lacks */
    const char *fault;
} vs_lj_type;

typedef struct {
    char type[VS_NAME_SIZE];
    double charge, mass;
    int element;     /* 0 for none */
    bool guest_only; /* the framework's atoms do not take it */
    const char *fault;
} vs_pseudo_atom;

/* What a pair of types may have in place of the force field's general rules. */
typedef enum { VS_PAIR_WELL, VS_PAIR_TRUNCATION, VS_PAIR_MIXING } vs_pair_aspect;

typedef struct {
    char types[2][VS_NAME_SIZE];
    vs_pair_aspect aspect;
    vs_lj_params well;
    bool shifted, tail_corrections;
    bool geometric_sigma;
    const char *fault;
} vs_pair_rule;

/* A file in the force field's folder that is named after a built-in gas. */
typedef struct {
    const char *name; /* the gas's */
    char *path;
    vs_probe *molecule; /* NULL if the file cannot be used, as with a flexible molecule */
} vs_gas_file;

struct vs_forcefield {
    char *source; /* a built-in one's name, or a path */
    bool built_in, shifted, tail_corrections, geometric_sigma;
    double cutoff;             /* that its file states, or 0 */
    bool uses_file_charges;    /* its file says so */
    VS_LIST(vs_lj_type) rules; /* later ones win */
    VS_LIST(vs_pseudo_atom) atoms;
    VS_LIST(vs_pair_rule) pairs; /* later ones win */
    VS_LIST(vs_gas_file) gases;
    vs_messages faults;
    vs_messages paths;     /* of the files that it was read from */
    char hash[3 * 16 + 1]; /* of their contents; it is stored in results, so its form is fixed */

    /* "auto" has no parameters but these two. */
    vs_forcefield *for_silica, *for_others;
};

/* The name of a built-in force field as it is spelt here, or NULL. Case does not count. */
const char *vs_built_in_forcefield(const char *name);
/* That force field or, for any other source, an empty one. Release it after a failure too. */
vs_status vs_forcefield_new(const char *source, vs_forcefield **out, vs_error *err);

/* The type that an atom or a probe's site takes, and what goes with it. */
typedef struct {
    char type[VS_NAME_SIZE];
    const vs_lj_type *rule;
    const vs_pseudo_atom *pseudo_atom; /* NULL if there is none */
} vs_typing;

/* The type is the first of these that has a rule: the label, the label without its number, and the
 * element. For a probe's site that is given by its type, `element` is 0. `whose` is for
 * messages. */
vs_status vs_find_type(const vs_forcefield *ff, const char *label, int element, const char *whose,
                       vs_typing *typing, vs_error *err);

/* The last rule on this aspect of a pair of types, or NULL. */
const vs_pair_rule *vs_pair_rule_for(const vs_forcefield *ff, vs_pair_aspect aspect, const char *a,
                                     const char *b);

/* Whether each rule for a pair takes both of these types or neither. */
bool vs_have_same_pairs(const vs_forcefield *ff, const char *a, const char *b);

/* "auto", "plain", "shifted" or "tail", as the option and results have it. */
const char *vs_truncation_name(vs_truncation truncation);

/* The length of a label without the number at its end. */
size_t vs_unnumbered_length(const char *label);

#endif
