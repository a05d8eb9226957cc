/* A probe as its file or the built-in table gives it. body.c checks and completes it. */
#ifndef VS_MODEL_PROBE_H
#define VS_MODEL_PROBE_H

#include "model/structure.h"

#define VS_MAX_SITES 64
#define VS_MAX_JOINTS 4
#define VS_MIN_MASS 0.1 /* u */
#define VS_MAX_MASS 1e4
#define VS_BUILT_IN_PREFIX "built-in:"
#define VS_GAS_CONSTANT 8.314462618 /* J/mol/K */
#define VS_DEGREE (M_PI / 180)

typedef struct {
    vec3 position;
    double radius;
    double epsilon, sigma, charge; /* K, Å and e; 0 where none is given */
    double quantum_mass;           /* in u, for a Feynman-Hibbs term; 0 for a classical site */
    double mass;                   /* in u; 0 where none is given */
    int element;                   /* 0 where none is given */
    bool has_epsilon;              /* one is given, though it may be 0 */
    char type[VS_NAME_SIZE];       /* from a RASPA file, for a force field to fill in; else "" */
} vs_site;

typedef enum { VS_BEND, VS_TORSION } vs_joint_kind;

typedef struct {
    vs_joint_kind kind;
    int atoms[4];     /* a bend has three */
    double low, high; /* radians */
    uint64_t moves;   /* a bit for each site */
} vs_joint;

/* Zeroed for a gas that counts as ideal. */
typedef struct {
    double temperature, pressure, acentric_factor; /* K and Pa */
} vs_critical_point;

/* It holds no pointers but those of `info`, which lead into it. */
struct vs_probe {
    vs_probe_info info;
    char name[256], path[4096]; /* the path is "" unless it came from a file or a text */
    bool keeps_model; /* a built-in gas that a force field's own molecule does not replace */
    vs_critical_point critical;
    size_t site_count, joint_count;
    vs_site sites[VS_MAX_SITES];
    vs_joint joints[VS_MAX_JOINTS];
};

static inline bool vs_is_molecule(const vs_probe *probe) { return probe && !probe->info.is_sphere; }

static inline bool vs_is_bare_charge(const vs_site *site) {
    return site->radius == 0 && site->sigma == 0 && site->charge != 0;
}

/* In u; 0 if nothing tells it. */
static inline double vs_mass_of_site(const vs_site *site) {
    return site->mass > 0           ? site->mass
           : site->quantum_mass > 0 ? site->quantum_mass
           : site->element          ? vs_element_mass(site->element)
                                    : 0;
}

static inline bool vs_turns_freely(const vs_joint *joint) {
    return joint->high - joint->low > 2 * M_PI - 1e-9;
}

/* Fills a zeroed probe's name, sites and joints and the origin and kind in its `info`, if there is
 * one of that name. */
bool vs_probe_built_in(const char *name, vs_probe *probe);

/* The built-in probe's own name for one of its names, in any letter case; else NULL. */
const char *vs_built_in_name(const char *name);

/* Checks the sites and joints, and completes `info`. */
vs_status vs_probe_finish(vs_probe *probe, vs_error *err);

/* For free(). NULL without memory. */
vs_probe *vs_probe_copy(const vs_probe *probe);

#endif
