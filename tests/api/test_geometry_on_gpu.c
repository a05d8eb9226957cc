/* Whole analyses whose geometry is listed by a device that claims to be a GPU. */
#include "api/engine.h"
#include "support/batch_support.h"
#include "support/grid_support.h"
#include "support/watched_device.h"

static atomic_int launches_left;

static vs_status launch_or_fail(void *queue, vs_stretch *stretch, vs_error *err) {
    for (size_t i = 0; i < stretch->commands.count; i++)
        if (stretch->commands.at[i].kind == VS_LAUNCH && launches_left-- <= 0)
            return vs_fail(err, VS_ERR_DEVICE, "fell off the bus");
    return watched.real->backend->run(queue, stretch, err);
}

static vs_device *stand_in(void) {
    vs_device *gpu = watch_as_gpu(need_compiling_device(), (size_t)1 << 31);
    if (gpu->rounds_roughly) cr_skip_test("the device does not round as the host does");

    return gpu;
}

/* ZIF-8's file has no symmetry, which would keep the geometry on the host. */
static json_t *result_with(vs_choice choice, const char *probe) {
    vs_engine_options on_host = VS_ENGINE_OPTIONS_INIT;
    on_host.devices = "host";
    on_host.threads = 2;
    vs_options options = VS_OPTIONS_INIT;
    options.jit = VS_JIT_NEVER;
    options.spacing = 0.4;
    vs_engine *engine;
    vs_structure *structure;
    vs_probe *guest;
    vs_result *result;
    char *document;
    MUST(vs_engine_new(&on_host, &engine, &err));
    engine->choice = choice;
    MUST(vs_engine_begin_screening(engine, &err));
    MUST(vs_structure_read("structures/ZIF-8.cif", NULL, &structure, &err));
    MUST(vs_probe_load(probe, NULL, &guest, &err));
    options.probe = guest;
    MUST(vs_analyze(engine, structure, &options, &result, &err));
    MUST(vs_result_json(result, 0, &document, &err));
    json_t *parsed = without_circumstances(json_loads(document, 0, NULL));
    free(document);
    vs_result_free(result);
    vs_probe_free(guest);
    vs_structure_free(structure);
    vs_engine_free(engine);
    return parsed;
}

static vs_choice only(const vs_device *device) { return (vs_choice){VS_CHOICE_NAMED, {device}, 1}; }

Test(geometry_on_gpu, a_sphere_and_a_molecule_get_every_digit_of_the_hosts) {
    vs_device *gpu = stand_in();
    for (const char *const *probe = (const char *const[]){"1.2", "n2", NULL}; *probe; probe++) {
        json_t *wanted = result_with(only(vs_host_device()), *probe);
        int launches[2];
        for (int is_exact = 0; is_exact < 2; is_exact++) {
            gpu->rounds_roughly = !is_exact;             /* which keeps the geometry on the host */
            json_decref(result_with(only(gpu), *probe)); /* for the self-tests */
            watched.launches = 0;
            json_t *got = result_with(only(gpu), *probe);
            launches[is_exact] = watched.launches;
            cr_expect(json_equal(got, wanted), "probe %s", *probe);
            json_decref(got);
        }
        cr_expect_gt(launches[1], launches[0], "a GPU should have had the geometry too");
        json_decref(wanted);
    }
    cr_expect_eq(watched.allocated, 0);
}

/* The grid has pockets here, so the faces are first cut without the flux that the volume needs. */
Test(geometry_on_gpu, a_channel_that_the_grid_misses_gets_its_volume) {
    json_t *wanted = result_with(only(vs_host_device()), "1.68"),
           *got = result_with(only(stand_in()), "1.68");
    cr_expect_eq(number_at(wanted, "channels.0.dimensionality"), 3);
    cr_expect(json_equal(got, wanted));
    json_decref(got);
    json_decref(wanted);
}

Test(geometry_on_gpu, the_host_takes_over_from_a_gpu_that_fails_at_any_launch) {
    vs_device *gpu = stand_in();
    json_t *wanted = result_with(only(vs_host_device()), "1.2");
    json_decref(result_with(only(gpu), "1.2")); /* the first also has the self-tests */
    watched.launches = 0;
    json_decref(result_with(only(gpu), "1.2"));
    const int launches = watched.launches;
    json_object_del(wanted, "warnings");
    json_object_del(wanted, "warning_codes");
    watched.backend.run = launch_or_fail;
    for (int good = 0; good < launches; good++) {
        launches_left = good;
        json_t *got = result_with((vs_choice){VS_CHOICE_NAMED, {gpu, vs_host_device()}, 2}, "1.2");
        char *warnings = json_dumps(json_at(got, "warnings"), 0);
        cr_expect(strstr(warnings, "fell off the bus"), "launch %d: %s", good, warnings);
        free(warnings);
        json_object_del(got, "warnings");
        json_object_del(got, "warning_codes");
        cr_expect(json_equal(got, wanted), "launch %d", good);
        json_decref(got);
    }
    json_decref(wanted);
    cr_expect_eq(watched.allocated, 0);
}
