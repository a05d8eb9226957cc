#include "pores/diameters.h"

/* Percolation events come widest first. Of several that tie, that with the widest cage counts. */
static void take_event(double radius, double included, vs_free_sphere *sphere) {
    if (radius <= 0 || vs_diameter(radius + VS_TIE) < sphere->free) return;
    sphere->free = fmax(sphere->free, vs_diameter(radius));
    sphere->included = fmax(sphere->included, vs_diameter(included));
}

vs_status vs_diameters_init(vs_diameters *diameters, const vs_percolation *percolation,
                            const vs_regions *regions, vs_error *err) {
    *diameters = (vs_diameters){.regions = vs_new_array(vs_region_diameters, regions->list.count)};
    if (!diameters->regions) return vs_no_memory(err);
    const vs_ball *vertices = regions->network->vertices.at;
    for (size_t i = 0; i < regions->network->vertices.count; i++)
        diameters->included = fmax(diameters->included, vs_diameter(vertices[i].radius));
    for (size_t i = 0; i < regions->list.count; i++) {
        const vs_sphere_region *region = &regions->list.at[i];
        diameters->regions[i].included = vs_diameter(region->widest.radius);
        if (!region->cycles.count)
            diameters->regions[i].escape = vs_diameter(percolation->fates[region->vertex].escape);
    }
    for (size_t i = 0; i < percolation->openings.count; i++) {
        const vs_opening *event = &percolation->openings.at[i];
        double included = vertices[event->widest_vertex].radius;
        take_event(event->radius, included, &diameters->any_way);
        for (int cycle = 0; cycle < event->cycles.count; cycle++)
            for (int k = 0; k < 3; k++)
                if (event->cycles.at[cycle].at[k])
                    take_event(event->radius, included, &diameters->along[k]);
        if (event->radius <= regions->probe) continue;
        uint32_t index = regions->vertex_regions[event->widest_vertex].id;
        vs_region_diameters *channel = &diameters->regions[index];
        if (channel->any_way.free == 0) channel->limiting_edge = event->edge;
        take_event(event->radius, included, &channel->any_way);
        /* Of vertices that all but tie, the region and the event may have chosen different ones. */
        channel->included = fmax(channel->included, channel->any_way.included);
    }
    return VS_OK;
}

enum { CLOSES, NARROWS, SEALS, VANISHES, OPENS, WIDENS, RELEASES, APPEARS, CHANGES };

static const struct {
    const char *effect, *decider;
} wording[CHANGES] = {
    [CLOSES] = {"larger in radius would close a channel", "its free diameter"},
    [NARROWS] = {"larger in radius would close a direction of a channel",
                 "its free diameter that way"},
    [SEALS] = {"larger in radius would close part of a channel off as a pocket",
               "its escape diameter"},
    [VANISHES] = {"larger in radius would not fit in a pocket", "its diameter"},
    [OPENS] = {"smaller in radius would open a channel", "its free diameter"},
    [WIDENS] = {"smaller in radius would open another direction of a channel",
                "its free diameter that way"},
    [RELEASES] = {"smaller in radius would open a blocked pocket to a channel",
                  "its escape diameter"},
    [APPEARS] = {"smaller in radius would fit in a pocket that is not blocked", "its diameter"},
};

typedef struct {
    double probe, larger, smaller;
    double nearest[CHANGES]; /* the radius at which each first happens, or NAN */
} thresholds;

/* Notes one change or the other if `radius` lies that little above or below the probe's. */
static void note(thresholds *t, double radius, int if_larger, int if_smaller) {
    int change = radius > t->probe ? if_larger : if_smaller;
    if (change != CHANGES && radius > t->smaller && radius <= t->larger &&
        !(fabs(t->nearest[change] - t->probe) < fabs(radius - t->probe)))
        t->nearest[change] = radius;
}

static thresholds find_thresholds(const vs_percolation *percolation, const vs_regions *regions) {
    double probe = regions->probe;
    thresholds t = {.probe = probe,
                    .larger = probe + VS_WARN_MARGIN,
                    .smaller = fmax(probe - VS_WARN_MARGIN, 0)};
    for (int i = 0; i < CHANGES; i++) t.nearest[i] = NAN;
    for (size_t i = 0; i < percolation->openings.count; i++) {
        const vs_opening *opening = &percolation->openings.at[i];
        note(&t, opening->radius, opening->first ? CLOSES : NARROWS,
             opening->first ? OPENS : WIDENS);
    }
    for (size_t i = regions->channel_count; i < regions->list.count; i++)
        note(&t, regions->list.at[i].widest.radius, VANISHES, CHANGES);
    for (size_t i = 0; i < regions->network->vertices.count; i++) {
        double radius = regions->network->vertices.at[i].radius;
        vs_vertex_fate fate = percolation->fates[i];
        note(&t, fate.escape, radius > t.larger ? SEALS : CHANGES,
             radius > probe ? RELEASES : CHANGES);
        if (fate.escape <= t.smaller && fate.absorbed <= t.smaller)
            note(&t, radius, CHANGES, APPEARS);
    }
    /* When a channel closes or opens, its pockets and directions do too; one warning is enough. */
    if (fabs(t.nearest[SEALS] - t.nearest[CLOSES]) < 0.005) t.nearest[SEALS] = NAN;
    if (fabs(t.nearest[NARROWS] - t.nearest[CLOSES]) < 0.005) t.nearest[NARROWS] = NAN;
    if (fabs(t.nearest[RELEASES] - t.nearest[OPENS]) < 0.005) t.nearest[RELEASES] = NAN;
    if (fabs(t.nearest[WIDENS] - t.nearest[OPENS]) < 0.005) t.nearest[WIDENS] = NAN;
    return t;
}

vs_status vs_warn_near_thresholds(const vs_diameters *diameters, const vs_percolation *percolation,
                                  const vs_regions *regions, double probe, vs_warnings *warnings,
                                  vs_error *err) {
    bool fits = regions->list.count > 0;
    if (!regions->channel_count)
        VS_TRY(vs_warn(warnings, "no_channel", err,
                       "there is no channel, %s sphere is %.3f Å across, the probe %.3f Å",
                       fits ? "so everything is blocked: the largest free"
                            : "and the probe fits nowhere: the largest included",
                       fits ? diameters->any_way.free : diameters->included, 2 * probe));
    thresholds t = find_thresholds(percolation, regions);
    for (int i = 0; i < CHANGES; i++)
        if (!isnan(t.nearest[i]))
            VS_TRY(vs_warn(warnings, "near_threshold", err,
                           "a probe %g Å %s: %s is %.3f Å, the probe's %.3f Å", VS_WARN_MARGIN,
                           wording[i].effect, wording[i].decider, vs_diameter(t.nearest[i]),
                           2 * probe));
    return VS_OK;
}
