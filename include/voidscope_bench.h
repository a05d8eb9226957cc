/* Timing and cross-checking devices. The conventions are those of voidscope.h. */
#ifndef VOIDSCOPE_BENCH_H
#define VOIDSCOPE_BENCH_H

#include "voidscope.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* ---- Benchmarks ---- */

typedef struct vs_bench vs_bench;

enum {
    VS_BENCH_CULLED = 1, /* at least one of these two kernels, */
    VS_BENCH_ALL_ATOMS = 2,
    VS_BENCH_GENERIC = 4, /* and of these two variants */
    VS_BENCH_SPECIALISED = 8,
    VS_BENCH_SWEEP = 16, /* repeats the last culled run with 1, 2, 4... threads */
    VS_BENCH_TUNE = 32,  /* first finds each device's best sizes, and stores them in the cache */
    VS_BENCH_DEFAULT = 31
};

typedef struct {
    size_t size;
    double probe_radius, spacing;
    const vs_radii *radii; /* NULL: "ccdc" */
    vs_progress_fn progress;
    void *progress_user;
    uint64_t parts; /* VS_BENCH_ flags */
    size_t repeats;
    double limit; /* a grid expected to take more seconds than this is timed on a part */
} vs_bench_options;
#define VS_BENCH_OPTIONS_INIT                                                                      \
    {                                                                                              \
        sizeof(vs_bench_options), VS_DEFAULT_PROBE_RADIUS, 0.1, NULL, NULL, NULL,                  \
            VS_BENCH_DEFAULT, 5, 0.5                                                               \
    }

/** Runs the structures, or EDI, HEU, TSC and LTN if `count` is 0, on each device of `machine` in
 *  turn; by default on every one listed. A device that fails is a fault, not an error. */
vs_status vs_bench_run(const vs_engine_options *machine, const vs_structure *const *structures,
                       size_t count, const vs_bench_options *options, vs_bench **out,
                       vs_error *err);
/** Reads what vs_bench_json() of this or any earlier release made. */
vs_status vs_bench_read(const char *path, vs_bench **out, vs_error *err);
void vs_bench_free(vs_bench *bench);

/** The index-th failure of a device or departure from the reference, or NULL past the end. */
const char *vs_bench_fault(const vs_bench *bench, size_t index);

/** Release *out with free(). The table is for people, and sets several benchmarks side by side. */
vs_status vs_bench_json(const vs_bench *bench, int indent, char **out, vs_error *err);
vs_status vs_bench_csv(const vs_bench *const *benches, size_t count, char **out, vs_error *err);
vs_status vs_bench_table(const vs_bench *const *benches, size_t count, char **out, vs_error *err);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif
#endif
