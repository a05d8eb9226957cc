/* A batch's block files: which cost decides them, and sharing their folder with other batches. */
#include <unistd.h>

#include "support/batch_support.h"

#define SMALL "voidscope batch in --probe 1.7 --out small.jsonl --block-dir b"
#define LARGE "voidscope batch in --probe 1.9 --out large.jsonl --block-dir b"

Test(batch_blocks, another_batchs_files_are_not_replaced) {
    make_inputs(3);
    run_there(0, SMALL);
    const char *files = "ls -A b; cat b/*", *before = run_there(0, files).out;
    cr_expect(strstr(run_there(1, LARGE).err, "give each batch its own --block-dir"));
    cr_expect_eq(row_count("large.jsonl"), 0);
    /* The same bytes are no loss to either. */
    run_there(0, "voidscope batch in --probe 1.7 --out again.jsonl --block-dir b");
    cr_expect_str_eq(run_there(0, files).out, before);
}

Test(batch_blocks, two_batches_at_once_keep_what_their_rows_record) {
    make_inputs(40);
    run_there(0, "voidscope batch in --probe 1.7 --out 0.jsonl --block-dir small && "
                 "voidscope batch in --probe 1.9 --out 1.jsonl --block-dir large");
    run_there(0, SMALL " & " LARGE "; wait");
    size_t recorded = 0;
    for (int large = 0; large < 2; large++) {
        const char *name = large ? "large" : "small";
        json_t *rows = rows_of(text("%s.jsonl", name));
        for (size_t i = 0; i < json_array_size(rows); i++, recorded++) {
            const char *block = text_at(json_array_get(rows, i), "batch.block");
            cr_expect_str_eq(contents_of(scratch_path(text("b/%s", block))),
                             contents_of(scratch_path(text("%s/%s", name, block))));
        }
        json_decref(rows);
    }
    cr_expect(recorded > 0 && recorded <= 40);
}

Test(batch_blocks, an_edited_file_stops_the_run_before_any_row_goes) {
    make_inputs(2);
    run_there(0, SMALL " && echo 0 >b/s1.block");
    const char *files = "cat small.jsonl b/*", *before = run_there(0, files).out;
    cr_expect(strstr(run_there(1, SMALL).err, "the block file of in/s1.cif is not the one"));
    cr_expect_str_eq(run_there(0, files).out, before);
    run_there(0, ": >b/s1.block; " SMALL " && test -s b/s1.block");
}

static void lose_rows(void *batch, const void *message, size_t size, void *reply) {
    if (reply) vs_batch_receive(batch, message, size, reply);
}

Test(batch_blocks, a_file_whose_row_was_lost_in_a_crash_is_the_batchs_own) {
    make_inputs(2);
    cr_assert_eq(chdir(scratch_path("")), 0);
    vs_options analysis = VS_OPTIONS_INIT;
    analysis.probe_radius = 1.7;
    vs_batch_options options = VS_BATCH_OPTIONS_INIT;
    options.paths = (const char *[]){"in"};
    options.path_count = 1;
    options.analysis = &analysis;
    options.out = "small.jsonl";
    options.block_dir = "b";
    vs_batch *batch;
    vs_worker *worker;
    MUST(vs_batch_new(&options, &batch, &err));
    MUST(vs_worker_new(&options, &worker, &err));
    MUST(vs_worker_run(worker, lose_rows, batch, &err));
    vs_worker_free(worker);
    vs_batch_free(batch);
    cr_assert_eq(row_count("small.jsonl"), 0);

    const char *before = contents_of("b/s1.block");
    scratch_file("in/s1.cif", small_cif(50));
    run_there(1, LARGE);
    run_there(0, SMALL);
    cr_expect_str_neq(contents_of("b/s1.block"), before);
    cr_expect_str_eq(run_there(0, "ls -A b | xargs").out, "s0.block s1.block\n");
}

Test(batch_blocks, a_gas_is_decided_by_its_energy_and_a_radius_by_geometry) {
    make_inputs(1);
    run_there(0, "voidscope batch in --probe xenon --probe 1.7 --forcefield uff --threads 1 "
                 "--out r.jsonl --csv r.csv --block-dir b && "
                 "voidscope analyze in/s0.cif --probe xenon --forcefield uff --block x.block && "
                 "cmp x.block b/s0@xenon.block && test -s b/s0@r1.7.block");
    json_t *rows = rows_of("r.jsonl");
    cr_expect_str_eq(text_at(rows, "0.settings.cost"), "hard");
    cr_expect_str_eq(text_at(rows, "1.settings.cost"), "energy");
    cr_expect_str_eq(text_at(rows, "1.batch.probe"), "xenon");
    const char *table = contents_of(scratch_path("r.csv"));
    cr_expect(strstr(table, ",included,") && strstr(table, ",henry,"), "%s", table);
    cr_expect(strstr(table, ",warnings,error,warning_codes,forcefield,probe_model,charges,"
                            "void_fraction_accessible,framework_dimensionality,interpenetration,"
                            "molecules,open_metal_sites,skipped\n"));
    cr_expect(strstr(table, ",no_channel,,,,,0,0,1,0,\n"), "%s", table);
    cr_expect(strstr(table, ",uff,") && strstr(table, text_at(rows, "1.settings.molecule.model")),
              "%s", table);
    json_decref(rows);
}
