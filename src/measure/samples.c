#include "measure/samples.h"

#define SAMPLES_IN_TASK 4096

typedef struct {
    const vs_census *census;
    uint64_t *totals;
} counting;

static vs_status count_some(void *context, size_t task, vs_error *err) {
    const counting *c = context;
    const vs_census *census = c->census;
    const vs_frame *frame = &census->boundary->regions->framework->frame;
    uint64_t *tallies = vs_new_array(uint64_t, census->tally_count);
    if (!tallies) return vs_no_memory(err);
    vs_ruler ruler = vs_ruler_for(census->boundary);
    uint64_t end = VS_MIN((task + 1) * SAMPLES_IN_TASK, census->points);
    vs_status status = VS_OK;
    for (uint64_t i = task * SAMPLES_IN_TASK; i < end && !status; i++)
        status = census->tally(census->context, &ruler, vs_sample(frame, i), tallies, err);
    for (size_t i = 0; i < census->tally_count; i++)
        if (tallies[i]) __atomic_fetch_add(&c->totals[i], tallies[i], __ATOMIC_RELAXED);
    vs_ruler_free(&ruler);
    free(tallies);
    return status;
}

vs_status vs_take_census(const vs_census *census, vs_work work, uint64_t **tallies, vs_error *err) {
    counting c = {census, vs_new_array(uint64_t, census->tally_count)};
    vs_status status = c.totals ? vs_work_run(work, vs_ceil_div(census->points, SAMPLES_IN_TASK),
                                              count_some, &c, err)
                                : vs_no_memory(err);
    if (status) free(c.totals);
    *tallies = status ? NULL : c.totals;
    return status;
}
