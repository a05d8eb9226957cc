/* Quasi-Monte Carlo counting over the points of a cell, for the measures that have no closed form.
 * The points are the same on every run. */

#define MAX_NEAR_ARCS 512
#define NO_TALLY 0xffffffffu

/* The square of the distance, for a point that is counted as the arc's centre is. */
FUNCTION float square_to_arc(GLOBAL const surface_arc *arc, triple point) {
    const triple away = triple_sub(point, arc->centre), axis = arc->axis;
    const triple flat = triple_step(away, axis, -triple_dot(away, axis)),
                 side = triple_cross(axis, flat);
    const int after_start =
        triple_dot(side, arc->from)<0.0f, before_end = triple_dot(side, arc->to)> 0.0f;
    const int is_beside = arc->is_reflex ? after_start | before_end : after_start & before_end;
    /* How far the point lies toward the nearest part of the arc. */
    const float toward = is_beside ? sqrt(triple_square(flat))
                                   : max(triple_dot(flat, arc->from), triple_dot(flat, arc->to));
    return triple_square(away) + arc->radius * (arc->radius - 2.0f * toward);
}

/* `of_atoms` has each atom's region. For one that borders on SEVERAL_REGIONS it has that bit, and a
 * place further on in the same array, where its first arc and the one after its last are given. */
typedef struct {
    sampling_layout layout;
    GLOBAL const uint *of_atoms;
    GLOBAL const surface_arc *arcs;
    GLOBAL const arc_bounds *bounds; /* of the tile */
    uint count;                      /* of those, or of the ones that are listed as near the box */
    int is_listed;
} surface;

/* The region that lies straight out from an atom through a point, where the probe can touch the
 * atom. The atom's arc that is nearest to that place bounds the same patch of its surface. */
FUNCTION uint region_beside(const surface *s, near_ball atom) {
    uint region = s->of_atoms[atom.number];
    if (region < SEVERAL_REGIONS) return region;
    GLOBAL const uint *range = s->of_atoms + (region - SEVERAL_REGIONS);
    const triple place = triple_scale(triple_unit(atom.away), atom.radius + s->layout.probe);
    float least = NOWHERE;
    for (uint i = range[0]; i < range[1]; i++) {
        const float square = square_to_arc(s->arcs + i, place);
        if (square < least) region = s->arcs[i].region;
        least = min(least, square);
    }
    return region;
}

/* Which shell a point outside the atoms is in, or NO_TALLY. From outside, a region's nearest point
 * is straight out from the nearest atom, or else on an arc. */
FUNCTION uint shell_at(const field *f, const surface *s, LOCAL_POINTER const uint *near,
                       triple point, near_ball atom) {
    const float probe = s->layout.probe;
    const int is_open = atom.gap > probe;
    uint shell = NO_TALLY;
    near_ball other;
    if (is_open || !is_entered(f, triple_step(point, triple_unit(atom.away), probe - atom.gap),
                               probe - s->layout.rounding, &other)) {
        const uint region = region_beside(s, atom);
        if (region < s->layout.channels) return is_open ? NO_TALLY : IN_CHANNEL_SHELL;
        if (!is_open && region < s->layout.regions) shell = IN_POCKET_SHELL;
        if (!s->layout.channels) return shell;
    }
    for (uint i = 0; i < s->count; i++) {
        const arc_bounds ball = s->bounds[s->is_listed ? near[i] : i];
        const triple away = triple_sub(point, ball.centre);
        if (triple_square(away) >= (probe + ball.radius) * (probe + ball.radius) ||
            square_to_arc(s->arcs + ball.arc, away) >= probe * probe)
            continue;
        if (s->arcs[ball.arc].region < s->layout.channels)
            return is_open ? IN_POCKET_AND_CHANNEL_SHELL : IN_CHANNEL_SHELL;
        if (!is_open) shell = IN_POCKET_SHELL;
    }
    return shell;
}

/* Lists the arcs within the probe's reach of a box, unless they are too many. */
FUNCTION void list_near_arcs(surface *s, triple middle, triple half_edges, LOCAL_POINTER uint *near,
                             LOCAL_POINTER uint *count) {
    if (!ITEM_INDEX) *count = 0;
    BARRIER();
    FOR_ITEMS(i, (int)s->count) {
        const arc_bounds ball = s->bounds[i];
        const triple apart = triple_sub(ball.centre, middle);
        const triple outside = triple_of(max(fabs(apart.x) - half_edges.x, 0.0f),
                                         max(fabs(apart.y) - half_edges.y, 0.0f),
                                         max(fabs(apart.z) - half_edges.z, 0.0f));
        const float reach = ball.radius + s->layout.probe + s->layout.rounding;
        if (triple_square(outside) > reach * reach) continue;
        const uint place = local_add(count, 1u);
        if (place < MAX_NEAR_ARCS) near[place] = i;
    }
    BARRIER();
    s->is_listed = *count <= MAX_NEAR_ARCS;
    if (s->is_listed) s->count = *count;
}

/* A Kronecker sequence, which steps by the inverse powers of the root of x⁴ = x + 1. */
FUNCTION triple point_in_box(triple middle, triple edges, uint index) {
    return triple_step(middle,
                       triple_of((float)(int)(index * 0xd1b54a33u) * edges.x,
                                 (float)(int)(index * 0xabc98389u) * edges.y,
                                 (float)(int)(index * 0x8cb92ba7u) * edges.z),
                       0x1p-32f);
}

KERNEL count_samples(int first_group, FIELD_PARAMETERS, const sampling_layout sampling,
                     GLOBAL const tile_lists *restrict tiles, GLOBAL const uint *restrict of_atoms,
                     GLOBAL const surface_arc *restrict arcs,
                     GLOBAL const arc_bounds *restrict bounds,
                     GLOBAL const ball_block *restrict vertices, GLOBAL uint *tallies) {
    LOCAL uint near[MAX_NEAR_ARCS], near_count, chosen_count;
    LOCAL triple chosen[MAX_POINTS_IN_BOX];
    /* An AMD GPU keeps what all items share in scalar registers, and this kernel's branches need
     * those. So the items take their constants from two copies. */
    LOCAL field fields[2];
    LOCAL sampling_layout plans[2];
    FOR_ITEMS(i, 2) {
        const field given = THE_FIELD;
        fields[i] = given;
        plans[i] = sampling;
    }
    if (!ITEM_INDEX) chosen_count = 0;
    BARRIER();
    const field f = fields[ITEM_INDEX & 1];
    const sampling_layout plan = plans[ITEM_INDEX & 1];
    const int side = plan.boxes_in_edge, tile = GROUP_INDEX / (side * side * side),
              box = GROUP_INDEX % (side * side * side);
    const int along_x = layout.cells[0] / TILE_CELLS, along_y = layout.cells[1] / TILE_CELLS;
    const float cells = (float)TILE_CELLS / (float)side;
    const triple edges =
        triple_of(cells / layout.per_cell.x, cells / layout.per_cell.y, cells / layout.per_cell.z);
    const triple middle =
        triple_of(((float)(tile % along_x * side + box % side) + 0.5f) * edges.x,
                  ((float)(tile / along_x % along_y * side + box / side % side) + 0.5f) * edges.y,
                  ((float)(tile / along_x / along_y * side + box / side / side) + 0.5f) * edges.z);
    const tile_lists lists = tiles[tile], next = tiles[tile + 1];
    const int of_shells = plan.count == COUNT_SHELLS || plan.count == COUNT_SHELL_SIZES;
    surface s = {
        plan, of_atoms, arcs, bounds + lists.bounds, of_shells ? next.bounds - lists.bounds : 0, 0};
    list_near_arcs(&s, middle, triple_scale(edges, 0.5f), near, &near_count);
    /* Points that follow each other mostly count toward the same tally, and are added together. */
    uint last = NO_TALLY, run = 0;
    FOR_ITEMS(i, plan.points_in_box) {
        const triple point =
            point_in_box(middle, edges, (uint)GROUP_INDEX * plan.points_in_box + i);
        const near_ball atom = nearest_atom_within(&f, point);
        if (atom.gap <= (of_shells ? 0.0f : plan.probe)) continue;
        const uint tally =
            of_shells ? shell_at(&f, &s, near, point, atom) : region_beside(&s, atom);
        if (tally == NO_TALLY || (!of_shells && tally >= plan.channels)) continue;
        if (plan.count >= COUNT_OPEN_SIZES) {
            if (!of_shells || tally != IN_POCKET_SHELL)
                chosen[local_add(&chosen_count, 1u)] = point;
            continue;
        }
        if (tally != last && run) atomic_add(tallies + last, run);
        run = tally == last ? run + 1 : 1;
        last = tally;
    }
    if (run) atomic_add(tallies + last, run);
    /* Few points need a pore size, and that is slow, so they are shared out anew. */
    BARRIER();
    FOR_ITEMS(i, (int)chosen_count) {
        const float radius =
            pore_radius(&f, vertices + lists.vertices, next.vertices - lists.vertices, plan.widest,
                        chosen[i], nearest_atom_within(&f, chosen[i]), plan.probe);
        atomic_add(tallies + min((uint)(2.0f * PORE_BINS_IN_ANGSTROM * min(radius, plan.widest)),
                                 plan.bins - 1),
                   1u);
    }
}
