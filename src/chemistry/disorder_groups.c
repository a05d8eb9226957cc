/* An assembly is meant to hold the groups that exclude each other. But SHELXL leaves most of them
 * unnamed, and puts unrelated groups into one. So an assembly is taken at its word only if its
 * occupancies add up. Elsewhere SHELXL's own custom decides: parts 1 and 2 are a pair if they
 * lie together and their occupancies add up to 1, and so are 3 and 4. What is left undecided goes
 * by its geometry. */
#include "chemistry/disorder_groups.h"

#include "math/periodic_union_find.h"

#define UNDECIDED (-1)
#define ROUNDING 2 /* per cent */

/* The atoms of one assembly, group and occupancy. */
typedef struct {
    uint32_t assembly, group;
    int percent;
    size_t atom_count;
    double share; /* as the assembly decides it, or UNDECIDED */
} disorder_group;

typedef VS_LIST(disorder_group) group_list;

static int by_part(const void *first, const void *second) {
    const disorder_group *a = first, *b = second;
    return a->group != b->group ? VS_COMPARE(a->group, b->group)
                                : VS_COMPARE(a->percent, b->percent);
}

static int by_assembly(const void *first, const void *second) {
    const disorder_group *a = first, *b = second;
    return a->assembly != b->assembly ? VS_COMPARE(a->assembly, b->assembly) : by_part(a, b);
}

static disorder_group group_of(const vs_atom *atom) {
    return (disorder_group){atom->disorder_assembly, atom->disorder_group,
                            (int)rint(100 * atom->occupancy), 1, UNDECIDED};
}

/* The group that begins at `first` ends at `*next`. Returns its commonest occupancy. */
static int percent_of_group(const disorder_group *first, const disorder_group *end,
                            const disorder_group **next) {
    const disorder_group *commonest = first;
    for (*next = first; *next < end && (*next)->group == first->group; ++*next)
        if ((*next)->atom_count >= commonest->atom_count) commonest = *next;
    return commonest->percent;
}

/* Of equal groups the lowest number is taken, as it is in a file that has no occupancies. */
static void decide_assembly(disorder_group *first, const disorder_group *end) {
    int sum = 0, highest = 0, count = 0;
    uint32_t major = 0;
    for (const disorder_group *group = first, *next; group < end; group = next, count++) {
        const int percent = percent_of_group(group, end, &next);
        sum += percent;
        if (percent <= highest) continue;
        highest = percent;
        major = group->group;
    }
    if (count < 2 || (sum > 100 + count * ROUNDING && sum != 100 * count)) return;
    for (disorder_group *group = first; group < end; group++)
        group->share =
            group->group == major ? fmin(1, 0.01 * group->percent * VS_MIN(sum, 100) / highest) : 0;
}

static vs_status decide_assemblies(group_list *groups, const vs_bonds *contacts, vs_error *err) {
    for (size_t i = 0; i < contacts->atom_count; i++)
        if (contacts->atoms[i].disorder_group &&
            !vs_list_push(groups, group_of(&contacts->atoms[i])))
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
    return VS_OK;
}

/* A file without occupancies has 1 for both. */
static bool are_a_pair(const vs_atom *a, const vs_atom *b) {
    const uint32_t odd = VS_MIN(a->disorder_group, b->disorder_group);
    const double sum = a->occupancy + b->occupancy;
    return odd % 2 && VS_MAX(a->disorder_group, b->disorder_group) == odd + 1 &&
           (sum == 2 || fabs(sum - 1) <= 0.0101 * ROUNDING);
}

/* Rivals touch each other, or a common neighbour. */
static bool has_rival(const vs_bonds *contacts, size_t atom) {
    VS_FOR_BONDS(near, contacts, atom) {
        if (are_a_pair(&contacts->atoms[atom], &contacts->atoms[near->atom])) return true;
        VS_FOR_BONDS(next, contacts, near->atom)
            if (are_a_pair(&contacts->atoms[atom], &contacts->atoms[next->atom])) return true;
    }
    return false;
}

/* One atom with a rival decides for all of its part that hang together with it. */
static vs_status decide_pairs(const vs_bonds *contacts, vs_union_find *parts, double *shares,
                              vs_error *err) {
    const vs_atom *atoms = contacts->atoms;
    bool *is_paired = vs_new_array(bool, contacts->atom_count);
    if (!is_paired) return vs_no_memory(err);
    for (uint32_t i = 0; i < contacts->atom_count; i++)
        VS_FOR_BONDS(near, contacts, i)
            if (atoms[i].disorder_group &&
                atoms[i].disorder_group == atoms[near->atom].disorder_group &&
                atoms[i].occupancy == atoms[near->atom].occupancy)
                vs_unite(parts, i, near->atom, (int3){0});
    for (uint32_t i = 0; i < contacts->atom_count; i++)
        if (atoms[i].disorder_group) is_paired[vs_find_root(parts, i).id] |= has_rival(contacts, i);
    for (uint32_t i = 0; i < contacts->atom_count; i++) {
        const double occupancy = atoms[i].occupancy;
        const bool is_tied = occupancy == 1 || fabs(occupancy - 0.5) < 1e-4;
        if (shares[i] != UNDECIDED) continue;
        shares[i] = !is_paired[vs_find_root(parts, i).id] ? occupancy
                    : is_tied                             ? atoms[i].disorder_group % 2
                                                          : occupancy > 0.5;
    }
    free(is_paired);
    return VS_OK;
}

vs_status vs_share_among_groups(const vs_bonds *contacts, double *shares, vs_error *err) {
    group_list groups = {0};
    vs_union_find parts = {0};
    vs_status status = decide_assemblies(&groups, contacts, err);
    for (size_t i = 0; i < contacts->atom_count && !status; i++) {
        const disorder_group key = group_of(&contacts->atoms[i]);
        const disorder_group *group =
            key.group && groups.at ? bsearch(&key, groups.at, groups.count, sizeof key, by_assembly)
                                   : NULL;
        shares[i] = group ? group->share : UNDECIDED;
    }
    if (!status) status = vs_union_find_init(&parts, contacts->atom_count, err);
    if (!status) status = decide_pairs(contacts, &parts, shares, err);
    vs_union_find_free(&parts);
    free(groups.at);
    return status;
}
