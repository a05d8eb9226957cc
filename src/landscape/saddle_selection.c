/* The sweep takes the saddles in narrow bands of level, and holds each against the lower bands
 * only. So it needs no sort, and does not depend on the order in which a device listed them. */
#include "landscape/saddle_selection.h"

#include "math/periodic_union_find.h"

#define BAND_BITS 6 /* an octave of height above the lowest basin has 2⁶ bands */
#define BANDS (23 << BAND_BITS)
#define MIN_HEIGHT 4.0 /* kT above the threshold, under which all barriers are taken to lie */
#define NO_WEIGHT 30.0 /* kT above another basin */

/* What the sweep needs of a saddle. */
typedef struct {
    uint32_t first, second_and_axis, index;
} link;

typedef struct {
    const vs_landscape *land;
    const vs_watershed *watershed;
    int64_t base; /* 1 kT under the lowest basin */
    link *links;  /* band by band */
    size_t starts[BANDS + 2];
    vs_union_find sets;
    bool percolates;
    uint32_t escaped; /* the basins before this one are closed, or in a channel */
} sweep;

static size_t band_of(const sweep *s, vs_level level) {
    uint64_t height = (uint64_t)(level - s->base);
    int octave = 63 - __builtin_clzll(height), first = __builtin_ctz(VS_LEVELS_IN_KT);
    return ((size_t)(octave - first - 1) << BAND_BITS) + (size_t)(height >> (octave - BAND_BITS));
}

/* In kT. */
static double foot_of(const sweep *s, size_t band) {
    double within = 1 + ldexp((double)(band % (1 << BAND_BITS)), -BAND_BITS);
    return (double)s->base / VS_LEVELS_IN_KT + ldexp(within, (int)(band >> BAND_BITS));
}

static void sort_into_bands(sweep *s) {
    const vs_watershed *w = s->watershed;
    for (size_t i = 0; i < w->basin_count; i++) s->base = VS_MIN(s->base, w->basins[i].level);
    s->base -= VS_LEVELS_IN_KT;
    for (size_t i = 0; i < w->saddle_count; i++) s->starts[band_of(s, w->saddles[i].level) + 2]++;
    for (size_t band = 0; band < BANDS; band++) s->starts[band + 2] += s->starts[band + 1];
    for (uint32_t i = 0; i < w->saddle_count; i++) {
        const saddle_record *saddle = &w->saddles[i];
        s->links[s->starts[band_of(s, saddle->level) + 1]++] =
            (link){saddle->basins[0], 4 * saddle->basins[1] + saddle->slot_and_axis % 4, i};
    }
}

static int3 shift_of(link l) {
    uint32_t axis = l.second_and_axis % 4;
    return (int3){{axis == 0, axis == 1, axis == 2}};
}

static void add_band(sweep *s, size_t band, bool *in_forest) {
    link *first = s->links + s->starts[band], *end = first;
    for (const link *l = first; l < s->links + s->starts[band + 1]; l++)
        if (vs_would_unite(&s->sets, l->first, l->second_and_axis / 4, shift_of(*l))) *end++ = *l;
    for (const link *l = first; l < end; l++) {
        uint32_t root = vs_unite(&s->sets, l->first, l->second_and_axis / 4, shift_of(*l));
        s->percolates |= s->sets.cycles[root].count > 0;
        in_forest[l->index] = true;
    }
}

/* Whether the crystal percolates, and every open basin is in a channel. */
static bool all_escape(sweep *s) {
    for (; s->escaped < s->watershed->basin_count; s->escaped++)
        if (s->watershed->basins[s->escaped].level < s->land->grid.threshold &&
            !s->sets.cycles[vs_find_root(&s->sets, s->escaped).id].count)
            return false;
    return s->percolates;
}

/* Allows for the grid's error above the height under which all barriers lie. */
static vs_level cutoff_above(const vs_landscape *land, double height) {
    height = fmax(height, vs_kt_of(land->grid.threshold) + MIN_HEIGHT);
    height = fmax(vs_highest_on_grid(land, height), height + NO_WEIGHT);
    return height < land->ceiling ? vs_level_of(land, height) : VS_CLOSED;
}

vs_status vs_select_saddles(const vs_landscape *land, const vs_watershed *watershed,
                            vs_saddle_selection *selection, vs_error *err) {
    *selection = (vs_saddle_selection){VS_CLOSED, vs_new_array(bool, watershed->saddle_count)};
    sweep s = {land, watershed, .links = vs_new_array(link, watershed->saddle_count)};
    vs_status status = s.links && selection->in_forest
                           ? vs_union_find_init(&s.sets, watershed->basin_count, err)
                           : vs_no_memory(err);
    if (!status) sort_into_bands(&s);
    for (size_t band = 0; !status && s.starts[band] < watershed->saddle_count &&
                          foot_of(&s, band) < vs_kt_of(selection->cutoff);
         band++) {
        add_band(&s, band, selection->in_forest);
        if (selection->cutoff == VS_CLOSED && all_escape(&s))
            selection->cutoff = cutoff_above(land, foot_of(&s, band + 1));
    }
    vs_union_find_free(&s.sets);
    free(s.links);
    return status;
}
