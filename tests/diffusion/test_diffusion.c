/* Diffusion in small crystals of hydrogen atoms: the two methods against each other and against
 * quadrature, and what must not depend on the cell. */
#include "math/symmetric.h"
#include "support/crystals.h"
#include "support/molecule_support.h"

#define CUTOFF 7.0
#define FAST_TIME 1.0 /* ps, for the thermostat; paths are shorter with it */

typedef struct {
    const char *gas;
    vs_diffusion_method method;
    double precision, temperature;
    uint64_t seed;
    const char *device;
} request;

static vs_diffusivity diffuse(const crystal *c, request r) {
    vs_structure *structure = structure_of(c);
    vs_engine_options machine = VS_ENGINE_OPTIONS_INIT;
    vs_options options = VS_OPTIONS_INIT;
    vs_simulation_options simulation = VS_SIMULATION_OPTIONS_INIT;
    vs_engine *engine;
    vs_probe *gas;
    vs_forcefield *uff;
    vs_diffusion *diffusion;
    machine.devices = r.device ? r.device : "host";
    MUST(vs_engine_new(&machine, &engine, &err));
    MUST(vs_probe_load(r.gas ? r.gas : "argon", NULL, &gas, &err));
    MUST(vs_forcefield_load("uff", &uff, &err));
    options.probe = gas;
    options.forcefield = uff;
    options.charges = "none";
    options.cutoff = CUTOFF;
    options.jit = VS_JIT_NEVER;
    options.temperature = r.temperature > 0 ? r.temperature : 300;
    simulation.method = r.method;
    simulation.precision = r.precision;
    simulation.seed = r.seed;
    simulation.thermostat_time = FAST_TIME;
    MUST(vs_simulate_diffusion(engine, structure, &options, &simulation, &diffusion, &err));
    vs_diffusivity found = vs_diffusion_describe(diffusion)->runs[0];
    cr_expect(found.converged);
    vs_diffusion_free(diffusion);
    vs_forcefield_free(uff);
    vs_probe_free(gas);
    vs_engine_free(engine);
    vs_structure_free(structure);
    return found;
}

static crystal one_atom(double a, double b, double c) {
    crystal made = box_crystal(a, b, c, 1);
    add_atom(&made, 0, 0, 0, 0);
    return made;
}

static void expect_alike(double a, double a_error, double b, double b_error) {
    EXPECT_NEAR(a, b, 4 * hypot(a_error, b_error));
}

#define CAGE 8.0 /* Å */

/* A cubic cage, each of whose faces has a ring of eight atoms for its window. */
static crystal cubic_cage(void) {
    crystal cage = one_atom(CAGE, CAGE, CAGE);
    for (int axis = 0; axis < 3; axis++) {
        add_atom(&cage, 0, (axis == 0) / 2.0, (axis == 1) / 2.0, (axis == 2) / 2.0);
        for (int i = 0; i < 8; i++) {
            vec3 at = vec(0, 0, 0);
            at.at[(axis + 1) % 3] = 0.5 + 2.65 / CAGE * cos(i * M_PI / 4);
            at.at[(axis + 2) % 3] = 0.5 + 2.65 / CAGE * sin(i * M_PI / 4);
            add_atom(&cage, 0, at.x, at.y, at.z);
        }
    }
    return cage;
}

/* Argon and UFF's hydrogen, shifted, in K. */
static double energy_at(const crystal *cage, vec3 at) {
    const double epsilon = sqrt(119.8 * 22.142), sigma = (3.4 + 2.5711) / 2,
                 cut = pow(sigma / CUTOFF, 6);
    double sum = 0;
    for (size_t i = 0; i < 8 * cage->count; i++) {
        double square = 0;
        for (int k = 0; k < 3; k++) {
            const double apart = fmod(at.at[k] - CAGE * cage->positions[i / 8].at[k] + CAGE, CAGE) -
                                 CAGE * (double)(i >> k & 1);
            square += apart * apart;
        }
        const double ratio = sigma * sigma / square, sixth = ratio * ratio * ratio;
        if (square < CUTOFF * CUTOFF) sum += 4 * epsilon * (sixth * (sixth - 1) - cut * (cut - 1));
    }
    return sum;
}

/* Plain transition-state theory for hops through the faces, by quadrature over an eighth of the
 * cage and a quarter of a window. */
static double by_quadrature(const crystal *cage, double temperature) {
    enum { N = 14 };
    const double in_face = 0.6 / N, in_cage = 3.0 / N;
    const vec3 middle = vec(CAGE / 2, CAGE / 2, CAGE / 2);
    double face = 0, inside = 0;
    for (int i = 0; i < N * N * N; i++) {
        const vec3 step =
            int3_vec((int3){{2 * (i % N) + 1, 2 * (i / N % N) + 1, 2 * (i / N / N) + 1}});
        inside += 8 * pow(in_cage, 3) *
                  exp(-energy_at(cage, vec_step(middle, step, in_cage / 2)) / temperature);
        vec3 at = vec_step(middle, step, in_face / 2);
        at.z = 0;
        if (i < N * N) face += 4 * in_face * in_face * exp(-energy_at(cage, at) / temperature);
    }
    const double speed = sqrt(0.83144626 * temperature / 39.948 / (2 * M_PI));
    return 1e-8 * CAGE * CAGE * speed * face / inside;
}

/* Over a high and narrow barrier between wide cages, hardly a guest flies on, and only those turn
 * back that the thermostat meets at the top. So the plain theory is good to a quarter. The second
 * coefficient is near 1e-20 m²/s. */
static void expect_plain_theory(const char *device) {
    const double temperatures[] = {360, 150};
    const crystal cage = cubic_cage();
    for (int i = device ? 1 : 0; i < 2; i++) {
        const vs_diffusivity d =
            diffuse(&cage, (request){.temperature = temperatures[i], .device = device});
        const double plain = by_quadrature(&cage, temperatures[i]);
        cr_expect_str_eq(d.method, "tst");
        EXPECT_NEAR(d.coefficient / plain, 1, 0.25 + 4 * d.error / plain);
        if (i) EXPECT_NEAR(log10(d.coefficient), -20, 2);
    }
}

Test(diffusion, high_barriers_on_the_host) { expect_plain_theory(NULL); }

Test(diffusion, high_barriers_on_a_device) { expect_plain_theory(need_compiling_device()->id); }

Test(diffusion, the_two_methods_agree_along_each_axis) {
    if (*SANITIZERS) cr_skip_test("its statistics take the plain build");
    const crystal brick = one_atom(3.8, 3.9, 4.2);
    for (const char *const *gas = (const char *const[]){"argon", "n2", NULL}; *gas; gas++) {
        const vs_diffusivity md = diffuse(&brick, (request){*gas, .method = VS_METHOD_MD}),
                             tst = diffuse(&brick, (request){*gas, .method = VS_METHOD_TST});
        cr_expect_str_eq(md.method, "md");
        cr_expect_str_eq(tst.method, "tst");
        for (int k = 0; k < 3; k++)
            expect_alike(md.tensor[k][k], md.tensor_error[k][k], tst.tensor[k][k],
                         tst.tensor_error[k][k]);
    }
}

Test(diffusion, a_slow_direction_beside_fast_ones_comes_from_shots) {
    const crystal sheets = one_atom(3.8, 3.8, 7);
    const vs_diffusivity d = diffuse(&sheets, (request){0}),
                         tst = diffuse(&sheets, (request){.method = VS_METHOD_TST});
    const vs_principal_diffusivity *slow = &d.principal[2];
    cr_expect_str_eq(d.principal[1].method, "md");
    cr_expect_str_eq(slow->method, "tst");
    EXPECT_NEAR(slow->axis[2], 1, 1e-4);
    cr_expect(slow->value < 1e-3 * d.coefficient && slow->error < 0.2 * slow->value);
    expect_alike(slow->value, slow->error, tst.principal[2].value, tst.principal[2].error);
}

Test(diffusion, nothing_moves_where_no_channel_runs) {
    const crystal sheets = one_atom(2.5, 2.5, 8), solid = one_atom(2.5, 2.5, 2.5);
    const vs_diffusivity d = diffuse(&sheets, (request){0}), none = diffuse(&solid, (request){0});
    for (int k = 0; k < 3; k++) cr_expect(d.tensor[2][k] == 0 && d.tensor_error[k][2] == 0);
    cr_expect(d.principal[2].value == 0 && strcmp(d.principal[2].method, "none") == 0);
    /* Between two all but smooth walls, the guest is a free particle. */
    expect_alike(d.coefficient, d.error, 2.0 / 3 * 0.83144626e-8 * 300 / 39.948 * FAST_TIME,
                 0.02 * d.coefficient);
    cr_expect(none.coefficient == 0 && none.permeability == 0 && strcmp(none.method, "none") == 0);
}

/* Two slits lie between all but smooth walls, and a third wall cuts the first into tubes along x.
 * Guests are free particles along x in both, and along y only in the second, whose share of them
 * follows from the Henry coefficient of a crystal with that slit alone. */
Test(diffusion, separate_channels_count_by_their_populations) {
    crystal both = box_crystal(1.5, 7.5, 15, 1), slit = one_atom(1.5, 1.5, 7.5);
    for (int i = 0; i < 10; i++) add_atom(&both, 0, 0, i % 5 / 5.0, i < 5 ? 0 : 0.5);
    for (int i = 1; i < 5; i++) add_atom(&both, 0, 0, 0, i / 10.0);
    const double kelvin = 2500, free = 0.83144626e-8 * kelvin / 39.948 * FAST_TIME;
    const vs_diffusivity alone = diffuse(&slit, (request){.temperature = kelvin, .precision = 0.5});
    for (vs_diffusion_method method = VS_METHOD_MD; method <= VS_METHOD_TST; method++) {
        const vs_diffusivity d =
            diffuse(&both, (request){NULL, method, 0.04, .temperature = kelvin});
        const double share = alone.henry * 5 / (d.henry * 14);
        cr_expect(share > 0.2 && share < 0.8, "%g", share);
        expect_alike(d.tensor[0][0], d.tensor_error[0][0], free, 0.005 * free);
        expect_alike(d.tensor[1][1], d.tensor_error[1][1], share * free, 0.005 * free);
    }
}

Test(diffusion, a_supercell_and_another_setting_change_nothing) {
    const crystal brick = one_atom(3.6, 3.7, 3.9);
    const vs_diffusivity first = diffuse(&brick, (request){0});
    const int sums[2][3][3] = {{{2, 0, 0}, {0, 1, 0}, {0, 0, 3}},
                               {{1, 0, 0}, {1, 1, 0}, {1, -1, 1}}};
    for (int n = 0; n < 2; n++) {
        const crystal other = in_other_cell(&brick, sums[n]);
        const vs_diffusivity d = diffuse(&other, (request){.seed = 1});
        for (int i = 0; i < 9; i++)
            expect_alike(d.tensor[i / 3][i % 3], d.tensor_error[i / 3][i % 3],
                         first.tensor[i / 3][i % 3],
                         first.tensor_error[i / 3][i % 3] + 1e-4 * first.coefficient);
        expect_alike(d.permeability, d.permeability_error, first.permeability,
                     first.permeability_error);
    }
}

/* With 24 seeds, the scatter is known to 15 %, and the bound is three times that. */
static void expect_true_errors(const crystal *c, vs_diffusion_method method) {
    enum { SEEDS = 24 };
    double sum = 0, squares = 0, stated = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const vs_diffusivity d = diffuse(c, (request){.method = method, .seed = seed});
        sum += d.coefficient;
        squares += d.coefficient * d.coefficient;
        stated += d.error * d.error / SEEDS;
    }
    EXPECT_NEAR(sqrt((squares - sum * sum / SEEDS) / (SEEDS - 1) / stated), 1, 0.45);
}

Test(diffusion, the_errors_of_dynamics_match_the_scatter) {
    const crystal open = one_atom(5.2, 5.2, 5.2);
    expect_true_errors(&open, VS_METHOD_MD);
}

Test(diffusion, the_errors_of_shots_match_the_scatter) {
    if (*SANITIZERS) cr_skip_test("its statistics take the plain build");
    const crystal tight = one_atom(3.6, 3.6, 3.6);
    expect_true_errors(&tight, VS_METHOD_TST);
}
