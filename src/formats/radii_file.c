#include "formats/radii_file.h"

#include "formats/labels.h"
#include "formats/text_file.h"

#define SEPARATORS ",;:=\""

static bool is_unit(vs_span word) {
    return vs_equals(word, "a") || vs_equals(word, "Å") || vs_starts_with(word, "ang");
}

static vs_status read_radius(vs_span row, vs_span *name, double *radius, vs_error *err) {
    vs_span rest = row, word;
    vs_next_field(&rest, SEPARATORS, name);
    vs_next_field(&rest, SEPARATORS, &word);
    VS_TRY(vs_read_number(word, "the radius", radius, err));
    if (vs_next_field(&rest, SEPARATORS, &word) && !is_unit(word))
        return vs_fail_at(row, err,
                          "'%.*s' is more than an element and a radius; write decimals with a "
                          "point, and # before a comment",
                          VS_SHOWN(row));
    if (*radius >= 0 && *radius <= VS_MAX_RADIUS) return VS_OK;
    return vs_fail_at(row, err, "the radius of %.*s is %g, but must be from 0 to %g Å",
                      VS_SHOWN(*name), *radius, VS_MAX_RADIUS);
}

static bool is_heading(vs_span row) {
    vs_span name;
    vs_next_field(&row, SEPARATORS, &name);
    for (; !vs_is_empty(row); row.at++)
        if (vs_is_digit(*row.at)) return false;
    return !vs_leading_symbol(name);
}

vs_status vs_read_radii(vs_span text, double of[VS_ELEMENT_COUNT], vs_error *err) {
    /* Deuterium has a line of its own in Zeo++'s files. It takes the place that no element has. */
    size_t lines[VS_ELEMENT_COUNT] = {0}, count = 0;
    for (int element = 0; element < VS_ELEMENT_COUNT; element++) of[element] = NAN;
    for (vs_span row, name; vs_next_row(&text, &row);) {
        vs_split_at(row, "//", &row, NULL);
        if (vs_is_empty(row) || (!count && is_heading(row))) continue;
        double radius;
        VS_TRY(read_radius(row, &name, &radius, err));
        int element = vs_leading_symbol(name);
        if (!element) return vs_fail_at(row, err, "'%.*s' is no element's symbol", VS_SHOWN(name));
        if (vs_equals(name, "d")) element = 0;
        if (lines[element] && of[element] != radius)
            return vs_fail_at(row, err,
                              "%.*s has the radius %g here, but its element has %g on line %zu; "
                              "keep one",
                              VS_SHOWN(name), radius, of[element], lines[element]);
        of[element] = radius;
        lines[element] = row.line;
        count++;
    }
    if (!lines[1]) of[1] = of[0];
    of[0] = NAN;
    return count ? VS_OK : vs_fail(err, VS_ERR_INPUT, "there is no line such as `Si 2.1`");
}

static vs_status read_file(const char *path, double of[VS_ELEMENT_COUNT], vs_error *err) {
    vs_text_file file;
    vs_status status = vs_text_file_load(path, &file, err);
    if (status && !file.bytes && err) {
        vs_error cause = *err;
        vs_set_error(err, status, "%s; radii are ccdc, uff or a file", cause.message);
    }
    if (!status) status = vs_read_radii(file.text, of, err);
    free(file.bytes);
    return vs_in_context(status, path, err);
}

vs_status vs_radii_load(const char *source, vs_radii **out, vs_error *err) {
    vs_radii *radii = calloc(1, sizeof *radii);
    *out = NULL;
    if (!radii || !(radii->source = strdup(source))) return free(radii), vs_no_memory(err);
    vs_status status =
        vs_radii_built_in(source, radii->of) ? VS_OK : read_file(source, radii->of, err);
    if (status) return vs_radii_free(radii), status;
    *out = radii;
    return VS_OK;
}
