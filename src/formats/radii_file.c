#include "formats/radii_file.h"

#include <stdio.h>

#include "formats/labels.h"
#include "formats/text_file.h"

#define SEPARATORS ",;:=\""

/* What a file gives for each element. */
typedef struct {
    const char *name, *unit, *letter, *spelt, *example;
    double most;
} quantity;

static const quantity radius = {"radius", "Å", "a", "ang", "Si 2.1", VS_MAX_RADIUS},
                      mass = {"mass", "g/mol", "u", "amu", "Si 28.086", 1e6};

static bool is_unit(vs_span word, const quantity *what) {
    return vs_equals(word, what->unit) || vs_equals(word, what->letter) ||
           vs_starts_with(word, what->spelt);
}

static vs_status read_value(vs_span row, const quantity *what, vs_span *name, double *value,
                            vs_error *err) {
    vs_span rest = row, word;
    char called[16];
    snprintf(called, sizeof called, "the %s", what->name);
    vs_next_field(&rest, SEPARATORS, name);
    vs_next_field(&rest, SEPARATORS, &word);
    VS_TRY(vs_read_number(word, called, value, err));
    if (vs_next_field(&rest, SEPARATORS, &word) && !is_unit(word, what))
        return vs_fail_at(row, err,
                          "'%.*s' is more than an element and a %s; write decimals with a "
                          "point, and # before a comment",
                          VS_SHOWN(row), what->name);
    if (*value >= 0 && *value <= what->most) return VS_OK;
    return vs_fail_at(row, err, "the %s of %.*s is %g, but must be from 0 to %g %s", what->name,
                      VS_SHOWN(*name), *value, what->most, what->unit);
}

static bool is_heading(vs_span row) {
    vs_span name;
    vs_next_field(&row, SEPARATORS, &name);
    for (; !vs_is_empty(row); row.at++)
        if (vs_is_digit(*row.at)) return false;
    return !vs_leading_symbol(name);
}

static vs_status read_table(vs_span text, const quantity *what, double of[VS_ELEMENT_COUNT],
                            vs_error *err) {
    /* Deuterium has a line of its own in Zeo++'s files. It takes the place that no element has. */
    size_t lines[VS_ELEMENT_COUNT] = {0}, count = 0;
    for (int element = 0; element < VS_ELEMENT_COUNT; element++) of[element] = NAN;
    for (vs_span row, name; vs_next_row(&text, &row);) {
        vs_split_at(row, "//", &row, NULL);
        if (vs_is_empty(row) || (!count && is_heading(row))) continue;
        double value;
        VS_TRY(read_value(row, what, &name, &value, err));
        int element = vs_leading_symbol(name);
        if (!element) return vs_fail_at(row, err, "'%.*s' is no element's symbol", VS_SHOWN(name));
        if (vs_equals(name, "d")) element = 0;
        if (lines[element] && of[element] != value)
            return vs_fail_at(row, err,
                              "%.*s has the %s %g here, but its element has %g on line %zu; "
                              "keep one",
                              VS_SHOWN(name), what->name, value, of[element], lines[element]);
        of[element] = value;
        lines[element] = row.line;
        count++;
    }
    if (!lines[1]) of[1] = of[0];
    of[0] = NAN;
    return count ? VS_OK
                 : vs_fail(err, VS_ERR_INPUT, "there is no line such as `%s`", what->example);
}

vs_status vs_read_radii(vs_span text, double of[VS_ELEMENT_COUNT], vs_error *err) {
    return read_table(text, &radius, of, err);
}

static vs_status read_file(const char *path, const quantity *what, double of[VS_ELEMENT_COUNT],
                           vs_error *err) {
    vs_text_file file;
    vs_status status = vs_text_file_load(path, &file, err);
    if (status && !file.bytes && err && what == &radius) {
        vs_error cause = *err;
        vs_set_error(err, status, "%s; radii are ccdc, uff or a file", cause.message);
    }
    if (!status) status = read_table(file.text, what, of, err);
    free(file.bytes);
    return vs_in_context(status, path, err);
}

vs_status vs_radii_load(const char *source, vs_radii **out, vs_error *err) {
    vs_radii *radii = calloc(1, sizeof *radii);
    *out = NULL;
    if (!radii || !(radii->source = strdup(source))) return free(radii), vs_no_memory(err);
    vs_status status =
        vs_radii_built_in(source, radii->of) ? VS_OK : read_file(source, &radius, radii->of, err);
    if (status) return vs_radii_free(radii), status;
    *out = radii;
    return VS_OK;
}

vs_status vs_structure_density(const vs_structure *structure, const char *mass_file,
                               double *density, vs_error *err) {
    double of[VS_ELEMENT_COUNT];
    VS_TRY(read_file(mass_file, &mass, of, err));
    for (int element = 1; element < VS_ELEMENT_COUNT; element++)
        if (structure->element_counts[element] && isnan(of[element]))
            return vs_fail(err, VS_ERR_INPUT, "%s: there is no mass for %s", mass_file,
                           vs_element_symbol(element));
    *density = vs_density(structure, of);
    return *density > 0 ? VS_OK : vs_fail(err, VS_ERR_INPUT, "%s: every mass is 0", mass_file);
}
