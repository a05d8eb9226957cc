/* The built-in probes. A site's radius is half its Lennard-Jones sigma; docs/molecules.md has the
 * sources. */
#include <stdio.h>
#include <strings.h>

#include "model/elements.h"
#include "model/probe.h"

#define BOND 1.54 /* between united atoms in a chain */
#define DOUBLE_BOND 1.33
#define BEND 114.0 /* degrees */

typedef struct {
    const char *element;
    double epsilon, sigma, charge;
} site_type;

static void add(vs_probe *probe, site_type type, double x, double y) {
    probe->sites[probe->site_count++] = (vs_site){
        .position = vec(x, y, 0),
        .radius = type.sigma / 2,
        .epsilon = type.epsilon,
        .sigma = type.sigma,
        .charge = type.charge,
        .has_epsilon = true,
        .element = type.element ? vs_element_number(type.element) : 0,
    };
}

/* A carbon that carries its hydrogens. */
static void add_united(vs_probe *probe, int hydrogens, double epsilon, double sigma, double x,
                       double y) {
    add(probe, (site_type){"C", epsilon, sigma, 0}, x, y);
    probe->sites[probe->site_count - 1].mass =
        vs_element_mass(VS_CARBON) + hydrogens * vs_element_mass(VS_HYDROGEN);
}

static void helium(vs_probe *probe) {
    add(probe, (site_type){"He", 10.9, 2.64, 0}, 0, 0);
    probe->sites->quantum_mass = 4.0026;
}

static void hydrogen(vs_probe *probe) {
    add(probe, (site_type){"H", 34.2, 2.96, 0}, 0, 0);
    probe->sites->mass = probe->sites->quantum_mass = 2.016;
}

static void argon(vs_probe *probe) { add(probe, (site_type){"Ar", 119.8, 3.4, 0}, 0, 0); }
static void krypton(vs_probe *probe) { add(probe, (site_type){"Kr", 165.2, 3.66, 0}, 0, 0); }
static void xenon(vs_probe *probe) { add(probe, (site_type){"Xe", 229.8, 3.97, 0}, 0, 0); }

static void methane(vs_probe *probe) {
    add_united(probe, 4, 148, 3.73, 0, 0);
    probe->sites->radius = VS_DEFAULT_PROBE_RADIUS;
}

static void add_in_line(vs_probe *probe, site_type end, site_type middle, double bond) {
    add(probe, end, -bond, 0);
    add(probe, middle, 0, 0);
    add(probe, end, bond, 0);
}

static void nitrogen(vs_probe *probe) {
    add_in_line(probe, (site_type){"N", 36, 3.31, -0.482}, (site_type){NULL, 0, 0, 0.964}, 0.55);
}

static void oxygen(vs_probe *probe) {
    add_in_line(probe, (site_type){"O", 49, 3.02, -0.113}, (site_type){NULL, 0, 0, 0.226}, 0.605);
}

static void carbon_monoxide(vs_probe *probe) {
    add(probe, (site_type){"C", 16.141, 3.636, -0.2424}, 0, 0);
    add(probe, (site_type){NULL, 0, 0, 0.5168}, 0.6443, 0);
    add(probe, (site_type){"O", 98.014, 2.979, -0.2744}, 1.128, 0);
}

static void carbon_dioxide(vs_probe *probe) {
    add_in_line(probe, (site_type){"O", 79, 3.05, -0.35}, (site_type){"C", 27, 2.8, 0.7}, 1.16);
}

/* The middle site is at the origin, and the angle opens along y. */
static void add_bent(vs_probe *probe, site_type end, site_type middle, double bond,
                     double degrees) {
    double half = degrees / 2 * VS_DEGREE;
    add(probe, middle, 0, 0);
    for (int side = -1; side <= 1; side += 2)
        add(probe, end, side * bond * sin(half), bond * cos(half));
}

static void water(vs_probe *probe) {
    add_bent(probe, (site_type){"H", 0, 0, 0.4238}, (site_type){"O", 78.2, 3.166, -0.8476}, 1,
             109.47);
}

static void hydrogen_sulfide(vs_probe *probe) {
    add_bent(probe, (site_type){"H", 50, 2.5, 0.21}, (site_type){"S", 122, 3.6, 0}, 1.34, 92);
    add(probe, (site_type){NULL, 0, 0, -0.42}, 0, 0.3);
}

static void sulfur_dioxide(vs_probe *probe) {
    add_bent(probe, (site_type){"O", 79, 3.05, -0.295}, (site_type){"S", 73.8, 3.39, 0.59}, 1.432,
             119.3);
}

static void add_chain(vs_probe *probe, int length) {
    double half = BEND / 2 * VS_DEGREE;
    for (int i = 0; i < length; i++) {
        const bool is_end = i == 0 || i == length - 1;
        add_united(probe, 2 + is_end, is_end ? 98 : 46, is_end ? 3.75 : 3.95, i * BOND * sin(half),
                   i % 2 * BOND * cos(half));
    }
}

static void ethane(vs_probe *probe) { add_chain(probe, 2); }
static void propane(vs_probe *probe) { add_chain(probe, 3); }

static void butane(vs_probe *probe) {
    add_chain(probe, 4);
    probe->joints[probe->joint_count++] = (vs_joint){VS_TORSION, {0, 1, 2, 3}, -M_PI, M_PI, 1 << 3};
}

static void ethene(vs_probe *probe) {
    for (int i = 0; i < 2; i++) add_united(probe, 2, 85, 3.675, i * DOUBLE_BOND, 0);
}

static void propene(vs_probe *probe) {
    double bend = 119.7 * VS_DEGREE;
    add_united(probe, 2, 85, 3.675, DOUBLE_BOND, 0);
    add_united(probe, 1, 47, 3.73, 0, 0);
    add_united(probe, 3, 98, 3.75, BOND * cos(bend), BOND * sin(bend));
}

static void benzene(vs_probe *probe) {
    for (int i = 0; i < 6; i++)
        add_united(probe, 1, 50.5, 3.695, 1.4 * cos(i * M_PI / 3), 1.4 * sin(i * M_PI / 3));
}

static const struct {
    const char *names[3], *model; /* the first name is the probe's own */
    void (*build)(vs_probe *probe);
    vs_critical_point critical;
} built_in[] = {
    {{"helium", "he"}, "Hirschfelder", helium, {5.1953, 2.2832e5, -0.3836}},
    {{"h2", "hydrogen"}, "Buch, one site", hydrogen, {33.145, 1.2964e6, -0.219}},
    {{"n2", "nitrogen"}, "TraPPE", nitrogen, {126.192, 3.3958e6, 0.0372}},
    {{"co2", "carbon-dioxide"}, "TraPPE", carbon_dioxide, {304.1282, 7.3773e6, 0.22394}},
    {{"methane", "ch4"}, "TraPPE-UA", methane, {190.564, 4.5992e6, 0.01142}},
    {{"xenon", "xe"}, "Boato", xenon, {289.733, 5.842e6, 0.00363}},
    {{"krypton", "kr"}, "Boato", krypton, {209.48, 5.525e6, -0.00089}},
    {{"water", "h2o"}, "SPC/E", water, {647.096, 2.2064e7, 0.3443}},
    {{"ethane", "c2h6"}, "TraPPE-UA", ethane, {305.322, 4.8722e6, 0.0995}},
    {{"propane", "c3h8"}, "TraPPE-UA, fixed bend", propane, {369.89, 4.2512e6, 0.1521}},
    {{"butane", "n-butane"}, "TraPPE-UA, fixed bends", butane, {425.125, 3.796e6, 0.201}},
    {{"benzene", "c6h6"}, "TraPPE-UA", benzene, {562.02, 4.9073e6, 0.211}},
    {{"argon", "ar"}, "Hirschfelder", argon, {150.687, 4.863e6, -0.00219}},
    {{"o2", "oxygen"}, "TraPPE", oxygen, {154.581, 5.043e6, 0.0222}},
    {{"co", "carbon-monoxide"}, "Martin-Calvo", carbon_monoxide, {132.86, 3.494e6, 0.0497}},
    {{"h2s", "hydrogen-sulfide"}, "TraPPE, four sites", hydrogen_sulfide, {373.1, 9e6, 0.1005}},
    {{"so2", "sulfur-dioxide"}, "Ketko, fixed bend", sulfur_dioxide, {430.64, 7.884e6, 0.2557}},
    {{"ethene", "c2h4", "ethylene"}, "TraPPE-UA", ethene, {282.35, 5.0418e6, 0.0866}},
    {{"propene", "c3h6", "propylene"}, "TraPPE-UA, fixed bend", propene, {364.211, 4.555e6, 0.146}},
};

const char *vs_probe_name_at(size_t index) {
    return index < VS_COUNT(built_in) ? built_in[index].names[0] : NULL;
}

static size_t index_of(const char *name) {
    for (size_t i = 0; i < VS_COUNT(built_in); i++)
        for (size_t n = 0; n < VS_COUNT(built_in[i].names) && built_in[i].names[n]; n++)
            if (strcasecmp(name, built_in[i].names[n]) == 0) return i;
    return VS_COUNT(built_in);
}

const char *vs_built_in_name(const char *name) { return vs_probe_name_at(index_of(name)); }

bool vs_probe_built_in(const char *name, vs_probe *probe) {
    bool keeps_model = strncasecmp(name, VS_BUILT_IN_PREFIX, strlen(VS_BUILT_IN_PREFIX)) == 0;
    size_t i = index_of(keeps_model ? name + strlen(VS_BUILT_IN_PREFIX) : name);
    if (i == VS_COUNT(built_in)) return false;
    snprintf(probe->name, sizeof probe->name, "%s", built_in[i].names[0]);
    built_in[i].build(probe);
    probe->critical = built_in[i].critical;
    probe->keeps_model = keeps_model;
    probe->info.model = built_in[i].model;
    probe->info.is_sphere = probe->site_count == 1;
    return true;
}
