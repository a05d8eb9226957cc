#include "bench/pass.h"

#include <math.h>

vs_stream_plan vs_plan_for(vs_pass pass) {
    return (vs_stream_plan){.task = pass.task,
                            .devices = {pass.open},
                            .device_count = 1,
                            .specialised = pass.specialised,
                            .threads = vs_pool_threads(pass.pool),
                            .memory = UINT64_MAX};
}

static vs_status ignore_slab(void *context, size_t slab, int first_layer, int layer_count,
                             const void *bytes, vs_error *err) {
    (void)context, (void)slab, (void)first_layer, (void)layer_count, (void)bytes, (void)err;
    return VS_OK;
}

vs_status vs_time_pass(vs_pass pass, vs_slab_consumer consume, void *context, vs_pass_times *times,
                       vs_error *err) {
    vs_stream_plan plan = vs_plan_for(pass);
    if (!vs_is_host(pass.open)) plan.threads = 1;
    vs_stream_report report;
    vs_stream *stream;
    VS_TRY(vs_stream_open(&plan, &report, &stream, err));
    vs_status status = vs_stream_run(stream, (vs_work){.pool = pass.pool},
                                     consume ? consume : ignore_slab, context, err);
    vs_stream_close(stream);
    *times = (vs_pass_times){.setup = report.start_time + report.compile_time,
                             .kernel = report.uses[0].kernel_time / (double)plan.threads,
                             .transfer = report.uses[0].transfer_time};
    return status;
}

vs_status vs_time_best_pass(vs_pass pass, size_t repeats, vs_pass_times *best, vs_error *err) {
    *best = (vs_pass_times){INFINITY, INFINITY, INFINITY};
    for (size_t i = 0; i < repeats; i++) {
        vs_pass_times times;
        VS_TRY(vs_time_pass(pass, NULL, NULL, &times, err));
        *best = (vs_pass_times){fmin(best->setup, times.setup), fmin(best->kernel, times.kernel),
                                fmin(best->transfer, times.transfer)};
    }
    return VS_OK;
}
