#include "base/trace.h"

#include "base/system.h"

vs_trace *vs_trace_new(void) {
    vs_trace *trace = calloc(1, sizeof *trace);
    if (trace) pthread_mutex_init(&trace->lock, NULL);
    return trace;
}

void vs_trace_free(vs_trace *trace) {
    if (!trace) return;
    pthread_mutex_destroy(&trace->lock);
    free(trace->spans.at);
    free(trace);
}

void vs_trace_add(vs_trace *trace, vs_trace_span span) {
    if (!trace) return;
    if (!span.device) span.lane = vs_thread_id();
    pthread_mutex_lock(&trace->lock);
    trace->incomplete |= !vs_list_push(&trace->spans, span);
    pthread_mutex_unlock(&trace->lock);
}

double vs_record_stage(vs_trace *trace, const char *name, double *clock) {
    vs_trace_span span = {.name = name, .began = *clock};
    span.duration = (*clock = vs_now()) - span.began;
    vs_trace_add(trace, span);
    return span.duration;
}
