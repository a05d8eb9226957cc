/* The sweep takes the saddles in narrow bands of level, and holds each against the lower bands
 * only. So it needs no sort, and does not depend on the order in which a device listed them.
 *
 * A saddle that joins nothing new among some of the saddles joins nothing new among all. So a long
 * list of basins is cut into parts, whose saddles threads first thin out, each by a sweep of its
 * own. Basins are numbered near their neighbours, so few saddles survive that. */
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
    link *links; /* band by band */
    uint32_t starts[BANDS + 2];
    uint32_t kept;                /* of the latest band that was thinned */
    uint32_t least_end, most_end; /* of the basins that the links join */
} part;

typedef struct {
    const vs_landscape *land;
    const vs_watershed *watershed;
    int64_t base; /* 1 kT under the lowest basin */
    part *parts;
    size_t part_count;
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

/* False without memory. */
static bool sort_into_bands(const sweep *s, size_t number) {
    const saddle_record *saddles = s->watershed->saddles;
    const size_t count = s->watershed->basin_count;
    const basin_record *first = s->watershed->basins + number * count / s->part_count,
                       *end = s->watershed->basins + (number + 1) * count / s->part_count;
    part *p = &s->parts[number];
    for (const basin_record *b = first; b < end; b++)
        for (uint32_t i = b->first_saddle; i < b->first_saddle + b->saddle_count; i++)
            p->starts[band_of(s, saddles[i].level) + 2]++;
    for (size_t band = 0; band < BANDS; band++) p->starts[band + 2] += p->starts[band + 1];
    if (!(p->links = vs_new_array(link, p->starts[BANDS + 1]))) return false;
    uint32_t least = UINT32_MAX, most = 0;
    for (const basin_record *b = first; b < end; b++)
        for (uint32_t i = b->first_saddle; i < b->first_saddle + b->saddle_count; i++) {
            const uint32_t *basins = saddles[i].basins;
            p->links[p->starts[band_of(s, saddles[i].level) + 1]++] =
                (link){basins[0], 4 * basins[1] + saddles[i].slot_and_axis % 4, i};
            least = VS_MIN(least, VS_MIN(basins[0], basins[1]));
            most = VS_MAX(most, VS_MAX(basins[0], basins[1]));
        }
    p->least_end = least;
    p->most_end = most;
    return true;
}

static int3 shift_of(const link *l) { return vs_image_beyond((int)(l->second_and_axis % 4), 0); }

/* Copies to `kept` those of some links that join something new, and returns their end. The sets
 * count the basins from `offset`. */
static link *thin_links(const link *next, const link *end, vs_union_find *sets, uint32_t offset,
                        link *kept) {
    for (; next < end; next++)
        if (vs_would_unite(sets, next->first - offset, next->second_and_axis / 4 - offset,
                           shift_of(next)))
            *kept++ = *next;
    return kept;
}

static vs_status prepare_part(void *context, size_t number, vs_error *err) {
    const sweep *s = context;
    part *p = &s->parts[number];
    if (!sort_into_bands(s, number)) return vs_no_memory(err);
    if (s->part_count == 1 || !p->starts[BANDS]) return VS_OK;
    const uint32_t offset = p->least_end;
    vs_union_find sets;
    const vs_status status = vs_union_find_init(&sets, p->most_end - offset + 1, err);
    const link *next = p->links;
    for (size_t band = 0; band < BANDS && !status; band++) {
        const link *end = p->links + p->starts[band + 1];
        link *l = p->links + p->starts[band], *kept = thin_links(next, end, &sets, offset, l);
        p->starts[band + 1] = (uint32_t)(kept - p->links);
        for (next = end; l < kept; l++)
            vs_unite(&sets, l->first - offset, l->second_and_axis / 4 - offset, shift_of(l));
    }
    vs_union_find_free(&sets);
    return status;
}

static void add_band(sweep *s, size_t band, bool *in_forest) {
    for (part *p = s->parts; p < s->parts + s->part_count; p++) {
        link *first = p->links + p->starts[band];
        p->kept = (uint32_t)(thin_links(first, p->links + p->starts[band + 1], &s->sets, 0, first) -
                             first);
    }
    for (const part *p = s->parts; p < s->parts + s->part_count; p++)
        for (const link *l = p->links + p->starts[band], *end = l + p->kept; l < end; l++) {
            uint32_t root = vs_unite(&s->sets, l->first, l->second_and_axis / 4, shift_of(l));
            s->percolates |= s->sets.dimensions[root] > 0;
            in_forest[l->index] = true;
        }
}

/* Whether any saddle is left in this band or a higher one. */
static bool reaches_band(const sweep *s, size_t band) {
    for (const part *p = s->parts; p < s->parts + s->part_count; p++)
        if (p->starts[band] < p->starts[BANDS]) return true;
    return false;
}

/* Whether the crystal percolates, and every open basin is in a channel. */
static bool all_escape(sweep *s) {
    for (; s->escaped < s->watershed->basin_count; s->escaped++)
        if (s->watershed->basins[s->escaped].level < s->land->grid.threshold &&
            !s->sets.dimensions[vs_find_root(&s->sets, s->escaped).id])
            return false;
    return s->percolates;
}

/* Allows for the grid's error above the height under which all barriers lie. */
static vs_level cutoff_above(const vs_landscape *land, double height) {
    height = fmax(height, vs_kt_of(land->grid.threshold) + MIN_HEIGHT);
    height = fmax(vs_highest_on_grid(land, height), height + NO_WEIGHT);
    return height < land->ceiling ? vs_level_of(land, height) : VS_CLOSED;
}

vs_status vs_select_saddles(const vs_landscape *land, const vs_watershed *watershed, size_t parts,
                            vs_pool *pool, vs_saddle_selection *selection, vs_error *err) {
    *selection =
        (vs_saddle_selection){VS_CLOSED, vs_new_array(bool, watershed->saddle_count), INT32_MIN};
    sweep s = {land, watershed, .part_count = VS_MAX(VS_MIN(parts, watershed->basin_count), 1)};
    s.parts = calloc(s.part_count, sizeof *s.parts);
    for (size_t i = 0; i < watershed->basin_count; i++)
        s.base = VS_MIN(s.base, watershed->basins[i].level);
    s.base -= VS_LEVELS_IN_KT;
    vs_status status = s.parts && selection->in_forest
                           ? vs_pool_run(pool, s.part_count, prepare_part, &s, err)
                           : vs_no_memory(err);
    if (!status) status = vs_union_find_init(&s.sets, watershed->basin_count, err);
    for (size_t band = 0;
         !status && reaches_band(&s, band) && foot_of(&s, band) < vs_kt_of(selection->cutoff);
         band++) {
        if (!s.percolates) selection->floor = vs_level_of(land, foot_of(&s, band)) - 1;
        add_band(&s, band, selection->in_forest);
        if (selection->cutoff == VS_CLOSED && all_escape(&s))
            selection->cutoff = cutoff_above(land, foot_of(&s, band + 1));
    }
    vs_union_find_free(&s.sets);
    for (size_t i = 0; s.parts && i < s.part_count; i++) free(s.parts[i].links);
    free(s.parts);
    return status;
}
