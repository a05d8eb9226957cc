/* An assembly is meant to hold the groups that exclude each other. But SHELXL leaves most of them
 * unnamed, and puts unrelated groups into one. So an assembly is taken at its word only if its
 * occupancies add up. Elsewhere SHELXL's own custom decides: parts 1 and 2 are a pair if their
 * occupancies add up to 1, and so are 3 and 4. What is left undecided goes by its geometry. */
#include "chemistry/disorder_groups.h"

#define UNDECIDED (-1)
#define ROUNDING 2 /* per cent */

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int by_part(const void *first, const void *second) {
    const vs_disorder_group *a = first, *b = second;
    return a->group != b->group ? COMPARE(a->group, b->group) : COMPARE(a->percent, b->percent);
}

static int by_assembly(const void *first, const void *second) {
    const vs_disorder_group *a = first, *b = second;
    return a->assembly != b->assembly ? COMPARE(a->assembly, b->assembly) : by_part(a, b);
}

static vs_disorder_group group_of(const vs_atom *atom) {
    return (vs_disorder_group){atom->disorder_assembly, atom->disorder_group,
                               (int)rint(100 * atom->occupancy), 1, UNDECIDED};
}

/* The group that begins at `first` ends at `*next`. Returns its commonest occupancy. */
static int percent_of_group(const vs_disorder_group *first, const vs_disorder_group *end,
                            const vs_disorder_group **next) {
    const vs_disorder_group *commonest = first;
    for (*next = first; *next < end && (*next)->group == first->group; ++*next)
        if ((*next)->atom_count >= commonest->atom_count) commonest = *next;
    return commonest->percent;
}

/* Of equal groups the lowest number is taken, as it is in a file that has no occupancies. */
static void decide_assembly(vs_disorder_group *first, const vs_disorder_group *end) {
    int sum = 0, highest = 0, count = 0;
    uint32_t major = 0;
    for (const vs_disorder_group *group = first, *next; group < end; group = next, count++) {
        const int percent = percent_of_group(group, end, &next);
        sum += percent;
        if (percent <= highest) continue;
        highest = percent;
        major = group->group;
    }
    if (count < 2 || (sum > 100 + count * ROUNDING && sum != 100 * count)) return;
    for (vs_disorder_group *group = first; group < end; group++)
        group->share =
            group->group == major ? fmin(1, 0.01 * group->percent * VS_MIN(sum, 100) / highest) : 0;
}

static void decide_pair(vs_disorder_group *group, const vs_disorder_groups *parts) {
    const bool is_odd = group->group % 2;
    const int rest = group->percent == 100 ? 100 : 100 - group->percent;
    for (int percent = rest - ROUNDING; percent <= rest + ROUNDING; percent++) {
        const vs_disorder_group rival = {.group = is_odd ? group->group + 1 : group->group - 1,
                                         .percent = percent};
        if (!bsearch(&rival, parts->at, parts->count, sizeof rival, by_part)) continue;
        const double share = group->percent > percent || (group->percent == percent && is_odd);
        group->share = fmax(group->share, share);
    }
}

vs_status vs_disorder_groups_init(vs_disorder_groups *groups, const vs_atoms *atoms,
                                  vs_error *err) {
    *groups = (vs_disorder_groups){0};
    for (size_t i = 0; i < atoms->count; i++)
        if (atoms->at[i].disorder_group && !vs_list_push(groups, group_of(&atoms->at[i])))
            return vs_no_memory(err);
    vs_list_sort(groups, by_assembly);
    size_t count = 0;
    for (size_t i = 0; i < groups->count; i++)
        if (count && by_assembly(&groups->at[count - 1], &groups->at[i]) == 0)
            groups->at[count - 1].atom_count++;
        else
            groups->at[count++] = groups->at[i];
    groups->count = count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && groups->at[end].assembly == groups->at[first].assembly) end++;
        if (groups->at[first].assembly) decide_assembly(groups->at + first, groups->at + end);
    }
    vs_disorder_groups parts = {0};
    if (!vs_list_extend(&parts, groups)) return vs_no_memory(err);
    vs_list_sort(&parts, by_part);
    for (size_t i = 0; i < count; i++)
        if (groups->at[i].share == UNDECIDED) decide_pair(&groups->at[i], &parts);
    free(parts.at);
    return VS_OK;
}

double vs_share_among_groups(const vs_disorder_groups *groups, const vs_atom *atom) {
    if (!atom->disorder_group) return atom->occupancy;
    const vs_disorder_group key = group_of(atom);
    const vs_disorder_group *group =
        bsearch(&key, groups->at, groups->count, sizeof key, by_assembly);
    return group->share == UNDECIDED ? atom->occupancy : group->share;
}
