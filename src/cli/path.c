/* `voidscope path`: the shortest route through the void, or the path of minimum energy. */
#include <math.h>
#include <stdlib.h>

#include "cli.h"

typedef struct {
    int along;             /* -1 until given */
    double from[3], to[3]; /* NAN until given */
    const char *out;
    bool with_framework, json;
} request;

static bool take_axis(void *axis, const char *value) {
    *(int *)axis = CLI_CHOICE(value, "a", "b", "c");
    return *(int *)axis >= 0;
}

static bool take_position(void *target, const char *value) {
    double *position = target;
    for (int k = 0; k < 3; k++) {
        char *end;
        position[k] = strtod(value, &end);
        if (end == value || !isfinite(position[k]) || *end != (k < 2 ? ',' : '\0')) return false;
        value = end + 1;
    }
    return true;
}

#define AT(field) offsetof(request, field)
#define POSITION "three fractional numbers with commas, such as 0.5,0.25,0"

static const cli_option route_options[] = {
    {"along", "AXIS", "Find the shortest route through the crystal along a, b or c", "a, b or c",
     take_axis, AT(along)},
    {"from", "X,Y,Z", "Or find the shortest from this fractional position", POSITION, take_position,
     AT(from)},
    {"to", "X,Y,Z", "to this one, in whichever cell that is nearest by way of the pores", POSITION,
     take_position, AT(to)},
    {"out", "FILE", "Write the probe along the route as the frames of a .xyz or .pdb file",
     "a file's name", cli_take_text, AT(out)},
    {"with-framework", NULL, "Put the cell's atoms into each of those frames too", NULL,
     cli_take_switch, AT(with_framework)},
    {"json", NULL, "Print one JSON document in place of the table", NULL, cli_take_switch,
     AT(json)},
    {0},
};

static const cli_option analysis_overrides[] = {
    {"spacing", "H", "Step of the grid in Å (0.3; one site's energy 0.2)",
     "a length above 0, such as 0.2", cli_take_positive, offsetof(vs_options, spacing)},
    {.name = "measure"},
    {.name = "descriptors"},
    {0},
};

static void print_position(const char *before, const double at[3]) {
    printf("%s", before);
    /* Adding 0 keeps the sign off what rounds to it. */
    for (int k = 0; k < 3; k++) printf("%s%.4f", k ? "," : "", rint(at[k] * 1e4) / 1e4 + 0.0);
}

static void print_route(const vs_route *route, const request *asked) {
    const vs_route_summary *s = vs_route_describe(route);
    const vs_result *analysis = vs_route_analysis(route);
    cli_print_structure(vs_result_structure(analysis));
    cli_print_probe(vs_result_summary(analysis));
    if (s->outcome != VS_ROUTE_FOUND) {
        printf("There is no route: %s.\n", s->reason);
        return;
    }
    printf(CLI_LABEL, "Route");
    print_position("from ", s->start);
    print_position(" to ", s->end);
    if (asked->along >= 0)
        printf(", a lattice step of %d,%d,%d", s->step[0], s->step[1], s->step[2]);
    printf("\n" CLI_LABEL "%.3f Å, for %.3f Å in a straight line\n", "Length", s->length,
           s->distance);
    printf(CLI_LABEL "%.3f\n", "Tortuosity", s->tortuosity);
    if (s->energies) {
        cli_print_profile(s);
        return;
    }
    printf(CLI_LABEL "%.3f Å wide", "Narrowest", s->narrowest_diameter);
    print_position(", at ", s->narrowest_centre);
    printf(", after %.2f Å\n", s->narrowest_after);
    printf(CLI_LABEL "%.3f Å, the largest sphere that has any route\n", "Widest", s->widest);
}

static vs_status report(const vs_route *route, const vs_structure *structure, const request *asked,
                        vs_error *err) {
    bool found = vs_route_describe(route)->outcome == VS_ROUTE_FOUND;
    char *json = NULL;
    if (asked->out && found &&
        vs_route_write(route, asked->with_framework ? structure : NULL, asked->out, err))
        return err->status;
    if (asked->json && vs_route_json(route, 2, &json, err)) return err->status;
    if (json)
        cli_print_json(json);
    else
        print_route(route, asked);
    const vs_summary *summary = vs_result_summary(vs_route_analysis(route));
    cli_warn(summary->warnings, summary->warning_count);
    if (asked->out && !found)
        cli_warn((const char *const[]){"there is no route, so --out wrote nothing"}, 1);
    return VS_OK;
}

static vs_status find_route(const char *path, const vs_read_options *reading, cli_analysis *how,
                            const request *asked, vs_error *err) {
    vs_route_options where = VS_ROUTE_OPTIONS_INIT;
    where.kind = asked->along < 0 ? VS_BETWEEN : (vs_route_kind)asked->along;
    memcpy(where.from, asked->from, sizeof where.from);
    memcpy(where.to, asked->to, sizeof where.to);
    vs_structure *structure = NULL;
    vs_engine *engine = NULL;
    vs_route *route = NULL;
    cli_progress bar;
    how->options.progress = cli_progress_begin(&bar);
    how->options.progress_user = &bar;
    vs_status status = asked->out ? vs_check_route_output(asked->out, path, err) : VS_OK;
    if (!status) status = cli_load_inputs(how, err);
    if (!status) status = cli_choose_cost(how, false, NULL, 0, err);
    if (!status && asked->out)
        status = vs_check_output(asked->out, vs_probe_describe(how->options.probe)->path, err);
    if (!status) status = vs_structure_read(path, reading, &structure, err);
    how->engine.keep_no_grids = 1;
    if (!status) status = vs_engine_new(&how->engine, &engine, err);
    if (!status) status = vs_find_route(engine, structure, &how->options, &where, &route, err);
    cli_progress_end(&bar);
    if (!status) status = report(route, structure, asked, err);
    vs_route_free(route);
    vs_engine_free(engine);
    vs_structure_free(structure);
    cli_free_inputs(how);
    return status;
}

int cli_path(const cli_command *command, int argc, char **argv) {
    cli_analysis how = CLI_ANALYSIS_INIT;
    vs_read_options reading = VS_READ_OPTIONS_INIT;
    request asked = {.along = -1, .from = {NAN}, .to = {NAN}};
    const cli_group groups[] = {{route_options, &asked},       {analysis_overrides, &how.options},
                                {cli_analysis_options, &how},  {cli_read_options, &reading},
                                {cli_frame_options, &reading}, {0}};
    int outcome = cli_parse(command, groups, &argc, argv);
    if (outcome == CLI_PARSED) outcome = cli_one_file(command, argc, argv);
    if (outcome != CLI_PARSED) return outcome;
    int ends = !isnan(asked.from[0]) + !isnan(asked.to[0]);
    if (ends != (asked.along < 0 ? 2 : 0))
        return cli_usage_error(command, "path needs either --along, or both --from and --to");
    if (asked.with_framework && !asked.out)
        return cli_usage_error(command, "--with-framework needs --out");
    vs_error err;
    return find_route(argv[0], &reading, &how, &asked, &err) ? cli_fail(&err) : EXIT_DONE;
}
