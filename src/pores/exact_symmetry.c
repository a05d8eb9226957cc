#include "pores/exact_symmetry.h"

#include "base/error.h"

#define LEAST_ORDER 4 /* with fewer operators, copying saves less than a GPU does */
#define MAX_ORDER 1536
#define MAX_GENERATORS 12 /* each at least doubles the group */
#define SAME_PLACE 1e-12  /* as a share of the cell, of a generator's image and an atom */
#define SAME_ATOM 1e-8    /* the same after many operators */
#define NOT_FOUND UINT32_MAX

static bool table_init(vs_position_table *table, size_t most) {
    for (table->mask = 63; table->mask < 2 * most;) table->mask = 2 * table->mask + 1;
    table->slots = vs_new_array(uint32_t, table->mask);
    return table->slots && vs_list_reserve(&table->fractional, most);
}

static void table_free(vs_position_table *table) {
    free(table->fractional.at);
    free(table->slots);
}

/* The offset keeps positions with few decimals off the borders between slots. */
static size_t first_slot(const vs_position_table *table, vec3 fractional) {
    uint64_t key = 0;
    for (int k = 0; k < 3; k++)
        key = key << 10 | ((unsigned)floor_int(1024 * fractional.at[k] + 0.318309886183791) & 1023);
    return (size_t)(key * 0x9E3779B97F4A7C15U >> 36) & table->mask;
}

static void table_add(vs_position_table *table, vec3 fractional) {
    size_t slot = first_slot(table, fractional);
    while (table->slots[slot]) slot = (slot + 1) & table->mask;
    table->fractional.at[table->fractional.count++] = fractional;
    table->slots[slot] = (uint32_t)table->fractional.count;
}

static uint32_t table_find(const vs_position_table *table, vec3 fractional, double tolerance) {
    for (size_t slot = first_slot(table, fractional); table->slots[slot];
         slot = (slot + 1) & table->mask) {
        const vec3 apart = vec_sub(fractional, table->fractional.at[table->slots[slot] - 1]);
        if (vec_square(vec_sub(apart, int3_vec(int3_nearest(apart)))) < tolerance * tolerance)
            return table->slots[slot] - 1;
    }
    return NOT_FOUND;
}

static vs_isometry isometry_of(const vs_operator *op, const vs_reduced_cell *reduced) {
    vs_isometry made = {.shift = vec_times(op->shift, &reduced->cell),
                        .is_improper = mat_determinant(&op->rotation) < 0};
    for (int k = 0; k < 3; k++)
        made.rotation.row[k] =
            vec_times(vec_times(reduced->inverse.row[k], &op->rotation), &reduced->cell);
    return made;
}

static bool keeps_lengths(const vs_isometry *by) {
    double off = 0;
    for (int i = 0; i < 3; i++)
        for (int k = 0; k <= i; k++)
            off += fabs(vec_dot(by->rotation.row[i], by->rotation.row[k]) - (i == k));
    return off < SAME_PLACE;
}

/* An atom that breaks one operator breaks many, so each test begins where the last one failed. */
static bool holds(const vs_operator *op, const vs_position_table *table, const vs_ball *atoms,
                  size_t *suspect) {
    const size_t count = table->fractional.count;
    for (size_t tried = 0; tried < count; tried++, *suspect = (*suspect + 1) % count) {
        const vec3 moved = vs_apply(op, table->fractional.at[*suspect]);
        const uint32_t image = table_find(table, moved, SAME_PLACE);
        if (image == NOT_FOUND || atoms[image].radius != atoms[*suspect].radius) return false;
    }
    return true;
}

/* Operators are told apart by where they take a point that lies on no symmetry element. */
typedef struct {
    vs_operators members;
    vs_position_table images;
    vs_operator generators[MAX_GENERATORS];
    size_t generator_count;
} growing_group;

static const vec3 general_position = {{0.1137215, 0.2712834, 0.4293817}};

static bool is_member(const growing_group *group, const vs_operator *op) {
    return table_find(&group->images, vs_apply(op, general_position), SAME_ATOM) != NOT_FOUND;
}

/* False if the group is full. */
static bool add_member(growing_group *group, vs_operator op) {
    if (group->members.count == group->members.capacity) return false;
    op.shift = vec_wrap(op.shift);
    group->members.at[group->members.count++] = op;
    table_add(&group->images, vs_apply(&op, general_position));
    return true;
}

static bool add_generator(growing_group *group, const vs_operator *op) {
    if (group->generator_count == MAX_GENERATORS) return false;
    const size_t known = group->members.count;
    group->generators[group->generator_count++] = *op;
    for (size_t i = 0; i < group->members.count; i++)
        for (size_t k = i < known ? group->generator_count - 1 : 0; k < group->generator_count;
             k++) {
            const vs_operator *first = &group->members.at[i], *then = &group->generators[k];
            vs_operator product = {.shift = vs_apply(then, first->shift)};
            for (int row = 0; row < 3; row++)
                product.rotation.row[row] = vec_times(first->rotation.row[row], &then->rotation);
            if (!is_member(group, &product) && !add_member(group, product)) return false;
        }
    return true;
}

static bool find_group(vs_exact_symmetry *symmetry, const vs_reduced_cell *reduced,
                       const vs_ball *atoms, const vs_operators *candidates, growing_group *group) {
    bool is_closed = add_member(group, VS_IDENTITY_OPERATOR);
    size_t suspect = 0;
    for (const vs_operator *op = candidates->at;
         is_closed && op < candidates->at + candidates->count; op++) {
        if (is_member(group, op)) continue;
        const vs_isometry isometry = isometry_of(op, reduced);
        if (keeps_lengths(&isometry) && holds(op, &symmetry->atoms, atoms, &suspect))
            is_closed = add_generator(group, op);
    }
    if (!is_closed || group->members.count < LEAST_ORDER) return true;
    for (size_t i = 0; i < group->members.count; i++)
        if (!vs_list_push(&symmetry->group, isometry_of(&group->members.at[i], reduced)))
            return false;
    return true;
}

vs_status vs_exact_symmetry_init(vs_exact_symmetry *symmetry, const vs_reduced_cell *reduced,
                                 const vs_ball *atoms, size_t count, const vs_operators *candidates,
                                 vs_error *err) {
    *symmetry = (vs_exact_symmetry){0};
    if (candidates->count < LEAST_ORDER || candidates->count > MAX_ORDER) return VS_OK;
    growing_group group = {0};
    bool done = table_init(&symmetry->atoms, count) &&
                vs_list_reserve(&group.members, candidates->count) &&
                table_init(&group.images, group.members.capacity);
    for (size_t i = 0; done && i < count; i++)
        table_add(&symmetry->atoms, vs_fractional(reduced, atoms[i].centre));
    done = done && find_group(symmetry, reduced, atoms, candidates, &group);
    free(group.members.at);
    table_free(&group.images);
    return done ? VS_OK : vs_no_memory(err);
}

void vs_exact_symmetry_free(vs_exact_symmetry *symmetry) {
    free(symmetry->group.at);
    table_free(&symmetry->atoms);
}

vs_status vs_atom_at(const vs_exact_symmetry *symmetry, const vs_reduced_cell *reduced, vec3 point,
                     uint32_t *atom, vs_error *err) {
    *atom = table_find(&symmetry->atoms, vs_fractional(reduced, point), SAME_ATOM);
    return *atom != NOT_FOUND ? VS_OK : vs_self_check_failed(err, "the symmetry leads to no atom");
}
