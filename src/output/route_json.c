/* The JSON document of a route, which docs/routes.md describes. It reuses parts of the result's. */
#include "api/route_result.h"
#include "output/json.h"

static json_t *profile_json(const vs_route *route) {
    const vs_route_summary *s = &route->summary;
    return json_pack("{sf sf sf sf s{so so}}", "lowest", s->lowest, "highest", s->highest,
                     "barrier", s->highest - s->lowest, "highest_after", s->highest_after,
                     "profile", "after", vs_json_reals(s->distances, s->frame_count), "energy",
                     vs_json_reals(s->energies, s->frame_count));
}

static json_t *found_json(const vs_route *route) {
    const vs_route_summary *s = &route->summary;
    json_t *object = json_pack(
        "{sf sf sf so so s[iii] sI}", "length", s->length, "distance", s->distance, "tortuosity",
        s->tortuosity, "start", vs_json_reals(s->start, 3), "end", vs_json_reals(s->end, 3), "step",
        s->step[0], s->step[1], s->step[2], "frames", (json_int_t)s->frame_count);
    if (s->energies)
        vs_json_put(&object, "energy", profile_json(route));
    else
        vs_json_put(&object, "narrowest",
                    json_pack("{sf so sf}", "diameter", s->narrowest_diameter, "centre",
                              vs_json_reals(s->narrowest_centre, 3), "after", s->narrowest_after));
    return object;
}

static json_t *route_json(const vs_route *route) {
    static const char *const closed[] = {
        [VS_START_CLOSED] = "start", [VS_END_CLOSED] = "end", [VS_WAY_CLOSED] = "way"};
    const vs_route_summary *s = &route->summary;
    json_t *object = json_pack("{sb}", "found", !s->outcome),
           *more = s->outcome
                       ? json_pack("{ss ss}", "closed", closed[s->outcome], "reason", s->reason)
                       : found_json(route);
    if (!route->analysis->summary.energy) vs_json_put(&object, "widest", json_real(s->widest));
    vs_json_merge(&object, more);
    return object;
}

static json_t *kept(json_t *analysis, const char *key) {
    return json_incref(json_object_get(analysis, key));
}

static json_t *settings_json(json_t *analysis, const vs_route_options *where) {
    json_t *settings = kept(analysis, "settings");
    json_object_del(settings, "measure");
    if (where->kind == VS_BETWEEN) {
        vs_json_put(&settings, "from", vs_json_reals(where->from, 3));
        vs_json_put(&settings, "to", vs_json_reals(where->to, 3));
    } else {
        vs_json_put(&settings, "along", json_stringn(&"abc"[where->kind], 1));
    }
    return settings;
}

vs_status vs_route_json(const vs_route *route, int indent, char **out, vs_error *err) {
    json_t *analysis = vs_json_of_result(route->analysis), *timings = kept(analysis, "timings");
    vs_json_put(&timings, "route", json_real(route->summary.time));
    json_t *document = json_pack("{si}", "schema", VS_JSON_SCHEMA);
    vs_json_put(&document, "structure", kept(analysis, "structure"));
    vs_json_put(&document, "chemistry", kept(analysis, "chemistry"));
    vs_json_put(&document, "settings", settings_json(analysis, &route->where));
    if (route->analysis->molecule)
        json_object_del(json_object_get(analysis, "grid"), "open_points");
    vs_json_put(&document, "grid", kept(analysis, "grid"));
    vs_json_put(&document, "devices", kept(analysis, "devices"));
    vs_json_put(&document, "route", route_json(route));
    vs_json_put(&document, "timings", timings);
    vs_json_put(&document, "warnings", kept(analysis, "warnings"));
    vs_json_put(&document, "warning_codes", kept(analysis, "warning_codes"));
    json_decref(analysis);
    return vs_json_dump(document, indent, out, err);
}
