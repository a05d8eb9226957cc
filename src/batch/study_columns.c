#include "batch/study_columns.h"

#include <stdio.h>

#include "io/scan.h"
#include "model/probe.h"

void vs_write_name(char name[VS_COLUMN_NAME_SIZE], const char *format, ...) {
    const locale_t callers = uselocale(vs_c_locale());
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, VS_COLUMN_NAME_SIZE, format, arguments);
    va_end(arguments);
    uselocale(callers);
}

void vs_name_column(const vs_study_cursor *p, const char *figure_name,
                    char name[VS_COLUMN_NAME_SIZE]) {
    if (p->place.pressure > 0)
        vs_write_name(name, "%s%s_%.12gPa", p->prefix, figure_name, p->place.pressure);
    else
        vs_write_name(name, "%s%s", p->prefix, figure_name);
}

size_t vs_study_gas_count(const vs_settings *s) {
    return s->simulation.gas_count ? s->simulation.gas_count
                                   : s->probe_count / VS_MAX(s->temperature_count, 1);
}

static const vs_batch_probe *gas_at(const vs_settings *s, size_t gas) {
    return s->simulation.gas_count ? &s->gases[gas]
                                   : &s->probes[gas * VS_MAX(s->temperature_count, 1)];
}

size_t vs_study_temperature_count(const vs_settings *s) {
    return VS_MAX(s->temperature_count + s->simulation.temperature_count, 1);
}

/* Only letters and digits are kept of a name, so two files may need their labels to differ. */
void vs_name_gas(const vs_settings *s, size_t gas, char name[VS_COLUMN_NAME_SIZE]) {
    const vs_batch_probe *own = gas_at(s, gas);
    size_t length = strlen(own->label);
    if (own->molecule && *own->molecule->path) length = strcspn(own->label, "-");
    for (size_t other = 0; other < vs_study_gas_count(s); other++) {
        const char *label = gas_at(s, other)->label;
        if (other != gas && strncmp(label, own->label, length) == 0 && strchr("-", label[length]))
            length = strlen(own->label);
    }
    if (own->molecule)
        vs_write_name(name, "%.*s", (int)length, own->label);
    else if (s->analysis.cost == VS_COST_ENERGY)
        vs_write_name(name, "methane");
    else
        vs_write_name(name, "r%.15g", own->radius);
}

vs_study_cursor vs_cursor_for(vs_study_cursor p, const vs_settings *s, const char *name,
                              size_t temperature, double group) {
    char prefix[VS_COLUMN_NAME_SIZE];
    if (vs_study_temperature_count(s) > 1 && temperature < vs_study_temperature_count(s))
        vs_write_name(
            prefix, "%s_%gK_", name,
            (s->temperature_count ? s->temperatures : s->simulation.temperatures)[temperature]);
    else
        vs_write_name(prefix, "%s_", name);
    snprintf(p.prefix, sizeof p.prefix, "%.*s", (int)sizeof p.prefix - 1, prefix);
    p.place = (vs_column_place){group, 0, 0};
    return p;
}

size_t vs_place_of_gas(const vs_settings *s, size_t gas) {
    size_t place = 0;
    for (size_t other = 0; other < vs_study_gas_count(s); other++)
        place += gas_at(s, other)->given < gas_at(s, gas)->given;
    return s->simulation.gas_count ? gas : place;
}

vs_study_cursor vs_cursor_of_gas(vs_study_cursor p, const vs_settings *s, size_t gas,
                                 size_t temperature) {
    char name[VS_COLUMN_NAME_SIZE];
    vs_name_gas(s, gas, name);
    const size_t place = vs_place_of_gas(s, gas) * VS_MAX_TEMPERATURES +
                         VS_MIN(temperature, vs_study_temperature_count(s) - 1);
    return vs_cursor_for(p, s, name, temperature, (double)(VS_GAS_COLUMNS + place));
}
