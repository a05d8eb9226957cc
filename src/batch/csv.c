#include "batch/csv.h"

#include "batch/columns.h"
#include "output/simulation_tables.h"

static void add_column(vs_csv *csv, const vs_csv_column *c, json_t *row) {
    if (!row) {
        vs_csv_add_heading(csv, c->name);
        return;
    }
    json_t *value = vs_column_value(c, row);
    csv->text.failed |= !value;
    vs_csv_add_cell(csv, value);
    json_decref(value);
}

/* What a simulation's row holds only for its first gas and temperature. */
static bool is_of_first_run(const vs_csv_column *c) {
    return (c->measure == VS_OF_ENERGY && !vs_is_of_model(c)) || c->measure == VS_MEASURE_VOLUME ||
           (!c->measure && (vs_is_of_regions(c) || !strcmp(c->key, "blocking_spheres")));
}

/* Release 1.0.0 had no geometry in a table of energies, so there it comes after the other columns.
 */
vs_text vs_batch_csv_line(const vs_settings *settings, json_t *row) {
    static const vs_csv_column temperature = {"temperature", 0, "batch", "temperature", 0, 0};
    vs_csv csv = {.digits = 9};
    const uint64_t asked = settings->analysis.measures;
    uint64_t measures =
        settings->analysis.cost == VS_COST_ENERGY ? asked & VS_MEASURE_VOLUME : asked;
    if (settings->analysis.cost != VS_COST_HARD) measures |= VS_OF_ENERGY;
    const vs_task task = settings->options.task;
    for (size_t line = 0; line < vs_simulation_line_count(task, row); line++) {
        const bool is_first = vs_is_line_of_analysis(task, row, line);
        for (const vs_csv_column *c = vs_columns; c->name; c++) {
            if (c->measure & ~measures) continue;
            if (is_first || !is_of_first_run(c))
                add_column(&csv, c, row);
            else
                vs_csv_add_cell(&csv, NULL);
        }
        for (const vs_csv_column *c = vs_columns; c->name; c++)
            if (c->measure & ~measures & asked) add_column(&csv, c, row);
        if (!task && settings->temperature_count) add_column(&csv, &temperature, row);
        if (row)
            vs_add_simulation_cells(&csv, task, row, line);
        else
            vs_add_simulation_headings(&csv, task);
        vs_csv_end_line(&csv);
    }
    return csv.text;
}
