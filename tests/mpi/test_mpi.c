/* voidscope-mpi, held against a batch in one process. */
#include <unistd.h>

#include "support/batch_support.h"

#define MPIRUN "mpiexec -n 3 "

static void need_mpi(void) {
    if (access(text("%s/voidscope-mpi", build_folder()), X_OK) != 0 ||
        shell("command -v mpiexec").exit_code != 0)
        cr_skip_test("there is no MPI");
    setenv("OMPI_ALLOW_RUN_AS_ROOT", "1", 1);
    setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", 1);
    setenv("OMPI_MCA_rmaps_base_oversubscribe", "1", 1);
    setenv("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe", 1);
    setenv("OMPI_MCA_odls_base_sigkill_timeout", "0", 1);
    setenv("LSAN_OPTIONS", "detect_leaks=0", 1); /* MPI's own */
}

Test(mpi, three_ranks_give_the_rows_of_one_process) {
    need_mpi();
    make_inputs(20);
    make_frames("in/t.cif", 20);
    scratch_file("in/bad.cif", "data_bad\n");
    const char *how = "in --probe 1 --probe 1.8";
    outcome run =
        run_there(4, text(MPIRUN "voidscope-mpi %s --out r.jsonl --csv r.csv --block-dir b", how));
    cr_expect(strstr(run.out, "82 of 82: 2 failed"), "%s", run.out);
    run_there(4, text("voidscope batch %s --out one.jsonl --csv one.csv --block-dir one", how));
    expect_same_rows("r.jsonl", "one.jsonl");
    cr_expect_str_eq(run_there(0, "sort r.csv; cat b/*").out,
                     run_there(0, "sort one.csv; cat one/*").out);
}

Test(mpi, a_run_resumes_after_a_rank_is_killed) {
    need_mpi();
    make_inputs(60);
    make_narrow_pipe("pipe");
    run_there(0, MPIRUN "sh -c 'echo $$ >pid${OMPI_COMM_WORLD_RANK:-$PMI_RANK}; "
                        "exec voidscope-mpi in --out r.jsonl --csv pipe' & " AWAIT_A_ROW
                        "; kill -KILL $(cat pid1) && ! wait $! && flock r.jsonl true");
    cr_expect_lt(row_count("r.jsonl"), 60);
    cr_expect(strstr(run_there(0, MPIRUN "voidscope-mpi in --out r.jsonl").out, "from earlier"));
    run_there(0, "voidscope batch in --out one.jsonl");
    expect_same_rows("r.jsonl", "one.jsonl");
}

Test(mpi, an_error_is_printed_once) {
    need_mpi();
    const char *said = run_there(1, MPIRUN "voidscope-mpi . --out r.jsonl --radii gone").err;
    const char *first = strstr(said, "voidscope: error");
    cr_expect(first && !strstr(first + 1, "voidscope: error"), "%s", said);
}
