#include "output/block_file.h"

#include "api/result.h"
#include "base/file.h"

void vs_add_spheres(vs_text *text, const vs_spheres *spheres, bool json) {
    vs_text_add(text, json ? "{\"BlockingPockets\": [\n" : "%zu\n", spheres->count);
    for (size_t i = 0; i < spheres->count; i++) {
        const vs_sphere *sphere = &spheres->at[i];
        vs_text_add(text, json ? "  [%.8f, %.8f, %.8f, %.6f]%s\n" : "%.8f %.8f %.8f %.6f%s\n",
                    sphere->centre[0], sphere->centre[1], sphere->centre[2], sphere->radius,
                    json && i + 1 < spheres->count ? "," : "");
    }
    if (json) vs_text_add(text, "]}\n");
}

vs_text vs_block_text(const vs_result *result, const char *path) {
    vs_text text = {0};
    vs_add_spheres(&text, &result->spheres, vs_has_extension(path, ".json"));
    return text;
}

vs_status vs_result_write_block(const vs_result *result, const char *path, vs_error *err) {
    VS_TRY(vs_result_check_output(result, path, err));
    VS_TRY(vs_check_output_kind(path, VS_OUTPUT_BLOCK, err));
    vs_text text = vs_block_text(result, path);
    return vs_result_save(result, path, &text, err);
}
