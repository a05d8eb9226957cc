/* The HTML pages, as headless Chromium shows them. */

#include "embedded.h"
#include "support/crystals.h"

#define HOSTILE "<!--<script></script><img src=x onerror=a()>"
#define HOSTILE_FILE "script>&lt;<img src=x onerror=a()>"
/* As Chromium writes them when they are text. */
#define HOSTILE_SHOWN "&lt;!--&lt;script&gt;&lt;/script&gt;&lt;img src=x onerror=a()&gt;"
#define HOSTILE_FILE_SHOWN "script&gt;&amp;lt;&lt;img src=x onerror=a()&gt;"

/* Two square nets. The cages between them are pockets, and the gap to the next pair a channel. */
#define SANDWICH "2\nLattice=\"4 0 0 0 4 0 0 0 11\"\nO 0 0 1\nO 0 0 5\n"

/* The shell starts in half the time. */
#define FIND_CHROMIUM "command -v chromium-headless-shell || command -v chromium"

static void need_chromium(void) {
    if (*SANITIZERS) cr_skip_test("the pages' scripts are tried in the plain build");
    if (shell(FIND_CHROMIUM).exit_code) cr_skip_test("Chromium is not installed");
}

static const char *page_from(const char *arguments) {
    outcome run = shell("cd %s && voidscope %s --report page.html", scratch_path(""), arguments);
    cr_assert_eq(run.exit_code, 0, "%s", run.err);
    return contents_of(scratch_path("page.html"));
}

static const char *replaced(const char *whole, const char *part, const char *other) {
    const char *at = strstr(whole, part);
    cr_assert_not_null(at);
    return text("%.*s%s%s", (int)(at - whole), whole, other, at + strlen(part));
}

/* What a build that finds no three.js writes. */
static const char *without_three(const char *page) {
    return replaced(page, vs_embedded_report_scene, contents_of("src/output/page/no_scene.js"));
}

static void expect_in(const char *shown, const char *part) {
    cr_expect(strstr(shown, part), "'%s' is not in\n%s", part, shown);
}

/* What a script saw as it used the page. The page's policy forbids every load, and Chromium logs
 * any attempt. */
static const char *seen_by(const char *script, const char *page) {
    cr_expect(strstr(page, "\"Content-Security-Policy\" content=\"default-src 'none'; script-src "
                           "'unsafe-inline'; style-src 'unsafe-inline'\""));
    scratch_file("used.html",
                 replaced(page, "<script>showReport();", text("<script>%s", contents_of(script))));
    outcome run = shell("cd %s && HOME=$PWD timeout 300 $(" FIND_CHROMIUM ") --headless "
                        "--no-sandbox --user-data-dir=profile --disable-background-networking "
                        "--host-resolver-rules='MAP * ~NOTFOUND' --disable-gpu "
                        "--enable-unsafe-swiftshader --window-size=500,500 --enable-logging=stderr "
                        "--dump-dom \"file://$PWD/used.html\"",
                        scratch_path(""));
    cr_assert_eq(run.exit_code, 0, "%s", run.err);
    cr_expect(!strstr(run.err, "Uncaught") && !strstr(run.err, "Content Security Policy") &&
                  !strstr(run.err, "THREE."),
              "%s", run.err);
    cr_assert(strstr(run.out, "\nbad numbers: 0\nlinks and loads: 0\n"), "%.5000s", run.out);
    cr_expect(!strstr(run.out, "undefined") && !strstr(run.out, "NaN"), "%s", run.out);
    return run.out;
}

/* The page's text, with | after each cell of a table. */
static const char *shown(const char *page) { return seen_by("tests/output/use_page.js", page); }

Test(report, a_spheres_page_can_be_used_and_names_stay_text) {
    need_chromium();
    shell("mkdir '%s'", scratch_path("<!--<script><"));
    scratch_file("<!--<script></" HOSTILE_FILE ".xyz", SANDWICH);
    const char *page =
        shown(page_from("analyze '<!--<script></" HOSTILE_FILE ".xyz' --device host --probe 1.35"));
    expect_in(page, HOSTILE_FILE_SHOWN "\nFor a sphere of radius 1.35 Å: 1 channel, 1 pocket");
    expect_in(page, "file|&lt;!--&lt;script&gt;&lt;/" HOSTILE_FILE_SHOWN ".xyz|");
    expect_in(page, "a probe 0.1 Å smaller in radius would");
    /* Twice √(2² + 2² + 3.5²) - 1.52, and twice √(2² + 3.5²) - 1.52. */
    expect_in(page, "Largest included sphere|5.960|\nLargest free sphere|5.022|");
    expect_in(page, "slice 0: blue\nslice 1: blue orange green\n");
    expect_in(page, "plots: 1\n");
    if (!strstr(vs_embedded_report_scene, "three.js authors"))
        cr_skip_test("this build has no three.js, so the 3-D view was not tried");
    expect_in(page, "all off: blank\nshow-framework: none\nshow-channels: blue\n"
                    "show-pockets: orange\nshow-spheres: green\na drag: turns\n");
}

Test(report, without_three_js_the_slices_and_figures_remain) {
    need_chromium();
    scratch_file("in.xyz", SANDWICH);
    scratch_file(HOSTILE_FILE ".json", "{\"atoms\": ["
                                       "{\"position\": [0, 0, -0.1], \"radius\": 1.4}, "
                                       "{\"position\": [0, 0, 0.1], \"radius\": 1.4}]}");
    const char *page = shown(
        without_three(page_from("analyze in.xyz --device host --probe '" HOSTILE_FILE ".json'")));
    expect_in(page, "built without three.js");
    expect_in(page, "For " HOSTILE_FILE_SHOWN ".json: 1 channel, 1 pocket");
    expect_in(page, "Volume (Å³)|176.0|");
    expect_in(page, "slice 0: blue\nslice 1: blue orange green\n");
}

Test(report, an_energys_page_has_its_figures_and_slices) {
    need_chromium();
    const char *analyze = "analyze LTA.cif --device host --cost energy --forcefield trappe-zeo";
    cr_expect_eq(shell("cp structures/LTA.cif %s", scratch_path("")).exit_code, 0);
    json_t *result = shell_json(text("cd %s && voidscope %s --json", scratch_path(""), analyze));
    const char *page = shown(without_three(page_from(analyze)));
    expect_in(page, "For methane at 298 K: 1 channel, 1 pocket");
    expect_in(page, text("Henry coefficient (mol/kg/Pa)|%.3fe-6|",
                         1e6 * number_at(result, "adsorption.henry")));
    expect_in(page, text("Lowest|%.2f|", number_at(result, "energy.lowest")));
    expect_in(page, text("|%.1f|", number_at(result, "pockets.0.escape_barrier")));
    expect_in(page, "Energy (kJ/mol)");
    expect_in(page, "slice 0: blue\nslice 1: blue orange green\n");
    json_decref(result);
}

Test(report, benchmarks_stand_side_by_side) {
    need_chromium();
    json_t *bench = json_load_file("tests/data/bench_schema_1.json", 0, NULL);
    json_dump_file(bench, scratch_path("first.json"), 0);
    json_object_set_new(json_at(bench, "devices.0"), "name", json_string(HOSTILE));
    json_object_set_new(json_at(bench, "devices.0.runs.0"), "points_per_second", json_real(9e9));
    json_object_del(json_at(bench, "devices.0"), "peak_transfer");
    json_object_set_new(json_at(bench, "settings"), "probe", json_real(1));
    json_object_set_new(json_at(bench, "devices.1"), "jobs",
                        json_pack("[{ss ss si si sf sf}]", "job", "co2", "structure", "HEU",
                                  "atoms", 108, "threads", 2, "structures_per_second", 12.5,
                                  "busy_share", 0.75));
    json_dump_file(bench, scratch_path("second.json"), 0);
    json_decref(bench);
    const char *page = shown(page_from("bench --compare first.json second.json"));
    expect_in(page, "[2] opencl:0|" HOSTILE_SHOWN "|");
    expect_in(page, "|179|–|");
    expect_in(page, "9.00 (4.00×) [2] opencl:0");
    expect_in(page, "[2] Its probe differs");
    expect_in(page, "12.5 [2] host, 75.0 % busy");
    expect_in(page, "plots: 8\n");
}

Test(report, the_page_of_ltn_is_no_larger_than_the_manual_says) {
    if (*SANITIZERS) cr_skip_test("its size is that of the plain build");
    cr_expect_eq(shell("cp structures/LTN.cif %s", scratch_path("")).exit_code, 0);
    size_t size = strlen(page_from("analyze LTN.cif --device host --measure none"));
    /* docs/pictures.md gives 4.8 MB. A million points take at least a digit and a comma each. */
    cr_expect(size > 2000000 && size < 4850000, "%zu bytes", size);
}

Test(report, a_page_replaces_no_input_and_needs_a_molecules_grid) {
    scratch_file("old.json", "old");
    outcome run = shell("voidscope bench --compare --report %s tests/data/bench_schema_1.json",
                        scratch_path("old.json"));
    cr_expect(run.exit_code == 2 && strstr(run.err, "must end in .html"), "%s", run.err);
    cr_expect_str_eq(contents_of(scratch_path("old.json")), "old");

    crystal c = box_crystal(5, 5, 5, 1);
    add_atom(&c, 0, 0, 0, 0);
    vs_probe *probe;
    vs_engine *engine;
    vs_options options = VS_OPTIONS_INIT;
    vs_engine_options on_host = VS_ENGINE_OPTIONS_INIT;
    on_host.devices = "host";
    MUST(vs_engine_new(&on_host, &engine, &err));
    MUST(vs_probe_load("n2", NULL, &probe, &err));
    options.probe = probe;
    for (int keep = 0; keep < 2; keep++) {
        options.keep = keep ? VS_KEEP_GRIDS : 0;
        vs_result *result = analyse(&c, options);
        vs_status status = vs_result_write_report(engine, result, scratch_path("n2.html"), NULL);
        cr_expect_eq(status, keep ? VS_OK : VS_ERR_ARGUMENT);
        cr_expect_eq(contents_of(scratch_path("n2.html")) != NULL, keep);
        vs_result_free(result);
    }
    vs_probe_free(probe);
    vs_engine_free(engine);
}

Test(report, diffusions_page_has_its_plots_and_hops) {
    need_chromium();
    shell("cp structures/EDI.cif '%s'", scratch_path(""));
    const char *seen = shown(page_from("diffusion EDI.cif --probe h2 --probe ar --temperatures "
                                       "300,400 --precision 0.3 --spacing 0.4 --cutoff 7"));
    expect_in(seen, "Mean squared displacement (Å²)");
    expect_in(seen, "channel 1 [0 0 1]");
    expect_in(seen, "argon|400|");
    expect_in(seen, "Activation energy of h2");
    if (strstr(vs_embedded_report_scene, "THREE")) expect_in(seen, "Sites and hops");
}

Test(report, an_isotherms_page_has_its_points_with_error_bars) {
    need_chromium();
    shell("cp structures/EDI.cif '%s'", scratch_path(""));
    const char *seen = shown(page_from("isotherm EDI.cif --mixture methane=0.5,ar=0.5 --pressures "
                                       "1e4,1e6 --precision 0.1 --spacing 0.4 --cutoff 7"));
    expect_in(seen, "Absolute loading (mol/kg)");
    expect_in(seen, "1000000|methane|");
    expect_in(seen, "Working capacity for ar");
}

/* The rows of three structures, and 12 000 copies of one as earlier runs would have left them. */
Test(report, a_study_of_twelve_thousand_structures_can_be_sorted_plotted_and_searched) {
    need_chromium();
    scratch_file(HOSTILE_FILE ".xyz", SANDWICH);
    scratch_file("plain.xyz", SANDWICH);
    const char *batch = "batch *.xyz --probe 1.35 --device host --out r.jsonl";
    page_from(batch);
    json_t *row = shell_json(text("grep plain '%s'", scratch_path("r.jsonl")));
    FILE *results = fopen(scratch_path("r.jsonl"), "a");
    for (int n = 0; n < 12000; n++) {
        char name[32];
        snprintf(name, sizeof name, "%016x", n + 1);
        json_object_set_new(json_at(row, "batch"), "file", json_string(name));
        json_object_set_new(json_at(row, "batch"), "place", json_string(name));
        snprintf(name, sizeof name, "s%d", n);
        json_object_set_new(json_at(row, "structure"), "name", json_string(name));
        json_object_set_new(json_at(row, "structure"), "path", json_string(name));
        json_object_set_new(json_at(row, "diameters"), "free",
                            json_real(n == 77 ? 40 : 2 + n * 1e-3));
        json_dumpf(row, results, JSON_COMPACT);
        fputc('\n', results);
    }
    fclose(results);
    json_decref(row);
    scratch_file("broken.xyz", "no atoms\n");
    cr_assert_eq(
        shell("cd %s && voidscope %s --report page.html", scratch_path(""), batch).exit_code, 4);
    const char *seen = seen_by("tests/output/use_study.js", contents_of(scratch_path("page.html")));
    expect_in(seen, "summary: 12003 structures: ");
    expect_in(seen, "table lines: 50\nwidest: s77\nnarrowest: s0\n");
    expect_in(seen, "plotted: 12002 points, of 12003 structures.");
    expect_in(seen, "pointed at: s77: a 4.000, free 40.00\nclicked: s77\n");
    expect_in(seen, "failed: broken. Showing 1 structure with input.");
    expect_in(seen, "Showing 12002 structures with near_threshold.");
    expect_in(seen, "found: " HOSTILE_FILE_SHOWN "\n");
}
