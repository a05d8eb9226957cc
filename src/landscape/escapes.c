#include "landscape/escapes.h"

vs_status vs_update_escapes(vs_escapes *escapes, const vs_basin_graph *graph, vs_error *err) {
    if (escapes->levels && escapes->changes == graph->changes) return VS_OK;
    if (!escapes->levels && !(escapes->levels = vs_new_array(vs_level, graph->basins.count)))
        return vs_no_memory(err);
    vs_merge_tree_free(&escapes->tree);
    VS_TRY(vs_basin_merge_tree(&escapes->tree, graph, NULL, NULL, err));
    escapes->changes = graph->changes;
    for (size_t i = 0; i < graph->basins.count; i++)
        escapes->levels[i] = (vs_level)VS_MIN(escapes->tree.escapes[i], VS_CLOSED);
    return VS_OK;
}

void vs_escapes_free(vs_escapes *escapes) {
    vs_merge_tree_free(&escapes->tree);
    free(escapes->levels);
}
