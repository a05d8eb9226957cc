#include "batch/row.h"

#include <inttypes.h>

#include "base/hash.h"
#include "chemistry/model_selection.h"

#define ROW_OPENING "{\"schema\""

static const char *const causes[] = {[VS_ERR_ARGUMENT] = "limit",
                                     [VS_ERR_INPUT] = "input",
                                     [VS_ERR_MEMORY] = "memory",
                                     [VS_ERR_CANCELLED] = "timeout",
                                     [VS_ERR_INTERNAL] = "internal"};

/* A hash is stored as text, since many readers of JSON round large numbers. */
static json_t *hash_json(uint64_t hash) { return json_sprintf("%016" PRIx64, hash); }

json_t *vs_row_of_result(json_t *row, const vs_row_info *info) {
    json_t *batch = json_pack(
        "{so so so sI sI so so ss ss*}", "file", hash_json(info->file), "place",
        hash_json(info->place), "content", hash_json(info->content), "frame",
        (json_int_t)info->frame, "frames", (json_int_t)info->frame_count, "probe",
        info->molecule ? json_string(info->molecule) : json_real(info->probe), "settings",
        vs_json_text(info->settings), "version", VS_VERSION, "cause", causes[info->status]);
    if (info->temperature > 0) vs_json_put(&batch, "temperature", json_real(info->temperature));
    if (info->timeout > 0) vs_json_put(&batch, "timeout", json_real(info->timeout));
    if (info->block) {
        vs_json_put(&batch, "block", vs_json_text(info->block));
        vs_json_put(&batch, "block_content", hash_json(info->block_content));
    }
    vs_json_put(&row, "batch", batch);
    return row;
}

json_t *vs_row_of_failure(const char *path, const char *message, const vs_row_info *info) {
    json_t *structure = json_pack("{so}", "path", vs_json_text(path));
    if (info->frame_count > 1)
        vs_json_put(&structure, "frame", json_integer((json_int_t)info->frame));
    return vs_row_of_result(json_pack("{si so so}", "schema", VS_JSON_SCHEMA, "structure",
                                      structure, "error", vs_json_text(message)),
                            info);
}

bool vs_row_parse(json_t *row, vs_row_info *info, const char **path, const char **error) {
    const char *file, *content, *cause = "", *place = "", *block_content = "";
    json_int_t frame, frames;
    json_t *probe;
    int schema;
    *info = (vs_row_info){0};
    *error = NULL;
    if (json_unpack(row, "{si s{ss} s?s s{ss ss sI sI so ss s?s s?s s?s s?s s?s}}", "schema",
                    &schema, "structure", "path", path, "error", error, "batch", "file", &file,
                    "content", &content, "frame", &frame, "frames", &frames, "probe", &probe,
                    "settings", &info->settings, "cause", &cause, "block", &info->block, "place",
                    &place, "block_content", &block_content, "version", &info->version) != 0 ||
        schema > VS_JSON_SCHEMA || frame < 1 || frames < 1 || VS_MAX(frame, frames) > UINT32_MAX)
        return false;
    info->temperature =
        json_number_value(json_object_get(json_object_get(row, "batch"), "temperature"));
    info->timeout = json_number_value(json_object_get(json_object_get(row, "batch"), "timeout"));
    info->skipped = json_string_value(json_object_get(row, "skipped"));
    info->probe = json_number_value(probe);
    info->molecule = json_string_value(probe);
    info->file = strtoull(file, NULL, 16);
    info->content = strtoull(content, NULL, 16);
    info->place = strtoull(place, NULL, 16);
    info->block_content = strtoull(block_content, NULL, 16);
    info->frame = (size_t)frame;
    info->frame_count = (size_t)frames;
    if (*error) info->status = VS_ERR_INTERNAL;
    for (size_t i = 0; *error && i < VS_COUNT(causes); i++)
        if (causes[i] && strcmp(cause, causes[i]) == 0) info->status = (vs_status)i;
    return true;
}

/* A power cut leaves NULs, so the line may seem empty. */
bool vs_is_torn_row(const char *line) {
    return strncmp(line, ROW_OPENING, VS_MIN(strcspn(line, "\n"), strlen(ROW_OPENING))) == 0;
}

uint32_t vs_composition_hash(json_t *structure) {
    uint64_t sum = 0;
    const char *symbol;
    json_t *count;
    json_object_foreach(json_object_get(structure, "elements"), symbol, count) {
        sum += vs_hash_text(symbol, (uint64_t)json_integer_value(count));
    }
    return (uint32_t)sum;
}

vs_old_row vs_old_row_of(json_t *row, const vs_row_info *info) {
    if (info->version || (info->status && info->status != VS_ERR_INPUT)) return (vs_old_row){0};
    json_t *structure = json_object_get(row, "structure");
    const char *charges =
        json_string_value(json_object_get(json_object_get(row, "settings"), "charges"));
    vs_old_row old = {.composition = vs_composition_hash(structure),
                      .volume = (float)json_number_value(json_object_get(structure, "volume")),
                      .is_old = true,
                      .by_energy = charges != NULL};
    for (int source = VS_CHARGES_NONE; charges && source <= VS_CHARGES_FORCEFIELD; source++)
        if (strcmp(charges, vs_charge_source_name((vs_charge_source)source)) == 0)
            old.charges = (uint8_t)source;
    return old;
}
