#include "math/flood_fill.h"

#include <assert.h>

#include "math/bits.h"

#define RECENT_CONTACTS 8
#define RUN_EVERY 5.0 /* Å along a row, in a crystal with narrow pores */

typedef struct {
    vs_run *at, *end;
} row_runs;

static row_runs runs_of(const vs_labelled_slab *slab, size_t row) {
    return (row_runs){slab->runs.at + slab->row_starts[row],
                      slab->runs.at + slab->row_starts[row + 1]};
}

/* Moves on to the next two runs that overlap. Step past them with skip_overlap(). */
static bool find_overlap(row_runs *a, row_runs *b) {
    while (a->at < a->end && b->at < b->end) {
        if (a->at->end <= b->at->begin)
            a->at++;
        else if (b->at->end <= a->at->begin)
            b->at++;
        else
            return true;
    }
    return false;
}

static void skip_overlap(row_runs *a, row_runs *b) { (a->at->end < b->at->end ? a : b)->at++; }

/* Until the slab is numbered, a run's label is its parent, which never comes after it. */
static uint32_t root_of(vs_run *runs, uint32_t run) {
    while (runs[run].label != run) run = runs[run].label = runs[runs[run].label].label;
    return run;
}

static void join_rows(vs_run *runs, row_runs a, row_runs b) {
    for (; find_overlap(&a, &b); skip_overlap(&a, &b)) {
        if (a.at->label == b.at->label) continue;
        uint32_t first = root_of(runs, a.at->label), second = root_of(runs, b.at->label);
        runs[VS_MAX(first, second)].label = VS_MIN(first, second);
    }
}

static void add_runs(vs_labelled_slab *slab, const vs_grid_mask *masks, int points) {
    vs_run *runs = slab->runs.at;
    uint32_t count = (uint32_t)slab->runs.count, inside = 0;
    for (int base = 0; base < points; base += 32, masks++) {
        if (!(masks->open | inside)) continue;
        slab->open_points += vs_count_points(masks->open);
        for (uint32_t edges = masks->clear ^ (masks->clear << 1 | inside); edges;
             edges &= edges - 1) {
            uint16_t at = (uint16_t)(base + __builtin_ctz(edges));
            if (!inside)
                runs[count] = (vs_run){at, (uint16_t)points, count};
            else
                runs[count - 1].end = at;
            inside ^= 1;
            count += inside;
        }
    }
    slab->runs.count = count;
}

static bool number_labels(vs_labelled_slab *slab, int rows) {
    vs_run *runs = slab->runs.at;
    for (uint32_t run = 0, row = 0; run < slab->runs.count; run++) {
        if (runs[run].label != run) {
            runs[run].label = runs[runs[run].label].label;
            continue;
        }
        while (slab->row_starts[row + 1] <= run) row++;
        runs[run].label = (uint32_t)slab->seeds.count;
        vs_grid_point seed = {
            {runs[run].begin, (int)row % rows, slab->first_layer + (int)row / rows}};
        if (!vs_list_push(&slab->seeds, seed)) return false;
    }
    return true;
}

static bool add_contact(vs_labelled_slab *slab, const vs_run *a, const vs_run *b, int axis) {
    vs_contact contact = {{a->label, b->label}, axis};
    size_t count = slab->contacts.count;
    for (size_t back = 1; back <= VS_MIN(count, RECENT_CONTACTS); back++)
        if (memcmp(&slab->contacts.at[count - back], &contact, sizeof contact) == 0) return true;
    return vs_list_push(&slab->contacts, contact);
}

static bool add_row_contacts(vs_labelled_slab *slab, row_runs a, row_runs b, int axis) {
    for (; find_overlap(&a, &b); skip_overlap(&a, &b))
        if (!add_contact(slab, a.at, b.at, axis)) return false;
    return true;
}

static bool add_side_contacts(vs_labelled_slab *slab, const int shape[3]) {
    size_t rows = (size_t)shape[1], all_rows = rows * (size_t)slab->layer_count;
    for (size_t row = 0; row < all_rows; row++) {
        row_runs runs = runs_of(slab, row);
        if (runs.at < runs.end && runs.at->begin == 0 && runs.end[-1].end == shape[0] &&
            !add_contact(slab, runs.end - 1, runs.at, 0))
            return false;
    }
    for (size_t row = 0; row < all_rows; row += rows)
        if (!add_row_contacts(slab, runs_of(slab, row + rows - 1), runs_of(slab, row), 1))
            return false;
    return true;
}

static vs_status label_slab(vs_labelled_slab *slab, const int shape[3], const vs_grid_mask *masks,
                            vs_error *err) {
    size_t rows = (size_t)shape[1], row = 0, masks_in_row = vs_ceil_div((size_t)shape[0], 32);
    slab->row_starts = vs_new_array(uint32_t, rows * (size_t)slab->layer_count);
    if (!slab->row_starts) return vs_no_memory(err);
    for (int layer = 0; layer < slab->layer_count; layer++) {
        for (size_t j = 0; j < rows; j++, row++, masks += masks_in_row) {
            if (!vs_list_reserve(&slab->runs, slab->runs.count + 16 * masks_in_row))
                return vs_no_memory(err);
            add_runs(slab, masks, shape[0]);
            slab->row_starts[row + 1] = (uint32_t)slab->runs.count;
            if (j) join_rows(slab->runs.at, runs_of(slab, row), runs_of(slab, row - 1));
            if (layer) join_rows(slab->runs.at, runs_of(slab, row), runs_of(slab, row - rows));
        }
    }
    vs_run *fitted = reallocarray(slab->runs.at, slab->runs.count + 1, sizeof *fitted);
    if (!fitted) return vs_no_memory(err);
    slab->runs.at = fitted;
    slab->runs.capacity = slab->runs.count + 1;
    if (!number_labels(slab, shape[1]) || !add_side_contacts(slab, shape)) return vs_no_memory(err);
    return VS_OK;
}

uint64_t vs_flood_memory(double length_a, const int shape[3]) {
    double runs = fmin(1 + length_a / RUN_EVERY, (shape[0] + 1) / 2.0);
    return (uint64_t)((double)shape[1] * shape[2] * (sizeof(uint32_t) + runs * sizeof(vs_run)));
}

vs_status vs_flood_init(vs_flood *flood, const int shape[3], size_t slab_count, vs_error *err) {
    *flood = (vs_flood){.shape = {shape[0], shape[1], shape[2]}, .slab_count = slab_count};
    return (flood->slabs = vs_new_array(vs_labelled_slab, slab_count)) ? VS_OK : vs_no_memory(err);
}

vs_status vs_flood_take_slab(void *context, size_t slab, int first_layer, int layer_count,
                             const void *masks, vs_error *err) {
    vs_flood *flood = context;
    /* Built apart, since neighbours in the array would share cache lines between threads. */
    vs_labelled_slab labelled = {.first_layer = first_layer, .layer_count = layer_count};
    vs_status status = label_slab(&labelled, flood->shape, masks, err);
    flood->slabs[slab] = labelled;
    return status;
}

static const vs_labelled_slab *slab_above(const vs_flood *flood, size_t slab) {
    return &flood->slabs[slab + 1 < flood->slab_count ? slab + 1 : 0];
}

/* Adds a slab's contacts along c, whose second labels are those of the slab above. */
static vs_status find_contacts(void *context, size_t index, vs_error *err) {
    vs_flood *flood = context;
    vs_labelled_slab *slab = &flood->slabs[index];
    const vs_labelled_slab *above = slab_above(flood, index);
    assert(slab->first_layer == (int)index * flood->slabs->layer_count);
    size_t rows = (size_t)flood->shape[1], top = rows * (size_t)(slab->layer_count - 1);
    for (size_t row = 0; row < rows; row++)
        if (!add_row_contacts(slab, runs_of(slab, top + row), runs_of(above, row), 2))
            return vs_no_memory(err);
    return VS_OK;
}

static void join_contacts(const vs_flood *flood, size_t index, vs_union_find *sets) {
    const vs_labelled_slab *slab = &flood->slabs[index];
    for (size_t i = 0; i < slab->contacts.count; i++) {
        const vs_contact *contact = &slab->contacts.at[i];
        const vs_labelled_slab *other = contact->axis == 2 ? slab_above(flood, index) : slab;
        int3 shift = {{0}};
        shift.at[contact->axis] = contact->axis < 2 || index + 1 == flood->slab_count;
        vs_unite(sets, slab->first_label + contact->labels[0],
                 other->first_label + contact->labels[1], shift);
    }
}

/* Numbers the components in the order of their first labels, and gives each label its component. */
static bool number_components(vs_flood *flood, vs_union_find *sets, size_t labels) {
    vs_periodic_node *places = flood->label_components = vs_new_array(vs_periodic_node, labels);
    if (!places) return false;
    for (size_t i = 0; i < labels; i++) places[i].id = UINT32_MAX;
    uint32_t label = 0;
    for (const vs_labelled_slab *slab = flood->slabs; label < labels; slab++) {
        for (size_t i = 0; i < slab->seeds.count; i++, label++) {
            vs_periodic_node found = vs_find_root(sets, label), *root = &places[found.id];
            if (root->id == UINT32_MAX) {
                *root = (vs_periodic_node){(uint32_t)flood->components.count,
                                           int3_sub((int3){{0}}, found.image)};
                vs_grid_component component = {slab->seeds.at[i], sets->cycles[found.id]};
                if (!vs_list_push(&flood->components, component)) return false;
            }
            places[label] = (vs_periodic_node){root->id, int3_add(found.image, root->image)};
        }
    }
    return true;
}

vs_status vs_flood_stitch(vs_flood *flood, vs_pool *pool, vs_error *err) {
    VS_TRY(vs_pool_run(pool, flood->slab_count, find_contacts, flood, err));
    size_t labels = 0;
    for (size_t i = 0; i < flood->slab_count; i++) {
        flood->slabs[i].first_label = (uint32_t)labels;
        labels += flood->slabs[i].seeds.count;
        flood->open_points += flood->slabs[i].open_points;
    }
    vs_union_find sets;
    vs_status status = vs_union_find_init(&sets, labels, err);
    for (size_t i = 0; i < flood->slab_count && !status; i++) join_contacts(flood, i, &sets);
    if (!status && !number_components(flood, &sets, labels)) status = vs_no_memory(err);
    vs_union_find_free(&sets);
    return status;
}

void vs_flood_free(vs_flood *flood) {
    for (size_t i = 0; flood->slabs && i < flood->slab_count; i++) {
        free(flood->slabs[i].row_starts);
        free(flood->slabs[i].runs.at);
        free(flood->slabs[i].seeds.at);
        free(flood->slabs[i].contacts.at);
    }
    free(flood->slabs);
    free(flood->components.at);
    free(flood->label_components);
    *flood = (vs_flood){0};
}

bool vs_flood_find(const vs_flood *flood, vs_grid_point point, vs_periodic_node *place) {
    int3 cell;
    for (int k = 0; k < 3; k++) {
        cell.at[k] = point.at[k] / flood->shape[k] - (point.at[k] % flood->shape[k] < 0);
        point.at[k] -= cell.at[k] * flood->shape[k];
    }
    const vs_labelled_slab *slab = &flood->slabs[point.at[2] / flood->slabs->layer_count];
    size_t row =
        (size_t)(point.at[2] - slab->first_layer) * (size_t)flood->shape[1] + (size_t)point.at[1];
    row_runs runs = runs_of(slab, row);
    while (runs.at < runs.end && runs.at->end <= point.at[0]) runs.at++;
    if (runs.at == runs.end || runs.at->begin > point.at[0]) return false;
    *place = flood->label_components[slab->first_label + runs.at->label];
    place->image = int3_sub(place->image, cell);
    return true;
}
