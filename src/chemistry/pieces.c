#include "chemistry/pieces.h"

/* The translations that map a piece onto itself, in Hermite normal form: row k begins at column k,
 * or is zero. */
typedef struct {
    int64_t rows[3][3];
} lattice;

static void subtract(int64_t row[3], const int64_t other[3], int64_t times) {
    for (int k = 0; k < 3; k++) row[k] -= times * other[k];
}

static void add_translation(lattice *l, int3 translation) {
    int64_t added[3] = {translation.at[0], translation.at[1], translation.at[2]};
    for (int k = 0; k < 3; k++)
        while (added[k]) { /* Euclid's algorithm, on whole rows */
            subtract(l->rows[k], added, l->rows[k][k] / added[k]);
            for (int i = 0; i < 3; i++) {
                const int64_t left = l->rows[k][i];
                l->rows[k][i] = added[i];
                added[i] = left;
            }
        }
    for (int k = 1; k < 3; k++)
        for (int above = 0; above < k && l->rows[k][k]; above++)
            subtract(l->rows[above], l->rows[k], l->rows[above][k] / l->rows[k][k]);
}

static int64_t common_divisor(const int64_t numbers[3]) {
    int64_t divisor = 0;
    for (int k = 0; k < 3; k++)
        for (int64_t rest = llabs(numbers[k]); rest;) {
            const int64_t next = divisor % rest;
            divisor = rest;
            rest = next;
        }
    return divisor;
}

/* The nets are the index of the lattice among all translations in its line, plane or space. */
static void describe(const lattice *l, vs_piece *piece) {
    const int64_t *rows[3] = {l->rows[0], l->rows[1], l->rows[2]};
    for (int k = 0; k < 3; k++)
        if (l->rows[k][k]) rows[piece->dimensionality++] = l->rows[k];
    if (piece->dimensionality == 1) piece->nets = (size_t)common_divisor(rows[0]);
    if (piece->dimensionality == 2) {
        int64_t normal[3];
        for (int k = 0; k < 3; k++)
            normal[k] = rows[0][(k + 1) % 3] * rows[1][(k + 2) % 3] -
                        rows[0][(k + 2) % 3] * rows[1][(k + 1) % 3];
        piece->nets = (size_t)common_divisor(normal);
    }
    if (piece->dimensionality == 3)
        piece->nets = (size_t)llabs(rows[0][0] * rows[1][1] * rows[2][2]);
}

/* A breadth-first search from the first of `atoms`, which it fills. */
static vs_piece explore(const vs_bonds *bonds, bool of_ligands, uint32_t *atoms, bool *is_reached,
                        int3 *images) {
    vs_piece piece = {.atoms = atoms, .count = 1};
    lattice translations = {0};
    is_reached[*atoms] = true;
    for (size_t next = 0; next < piece.count; next++) {
        const uint32_t atom = atoms[next];
        VS_FOR_BONDS(bond, bonds, atom) {
            if (of_ligands && vs_element_is_metal(vs_element_at_end(bonds, bond))) continue;
            const int3 image = int3_add(images[atom], vs_bond_image(bonds, atom, bond));
            if (!is_reached[bond->atom]) {
                is_reached[atoms[piece.count++] = bond->atom] = true;
                images[bond->atom] = image;
            } else if (memcmp(&image, &images[bond->atom], sizeof image) != 0) {
                add_translation(&translations, int3_sub(image, images[bond->atom]));
            }
        }
    }
    describe(&translations, &piece);
    return piece;
}

vs_status vs_pieces_init(vs_pieces *pieces, const vs_bonds *bonds, bool of_ligands, vs_error *err) {
    *pieces = (vs_pieces){.atoms = vs_new_array(uint32_t, bonds->atom_count)};
    bool *is_reached = vs_new_array(bool, bonds->atom_count);
    int3 *images = vs_new_array(int3, bonds->atom_count);
    bool has_memory = pieces->atoms && is_reached && images;
    size_t placed = 0;
    for (uint32_t atom = 0; atom < bonds->atom_count && has_memory; atom++) {
        if (is_reached[atom] || (of_ligands && vs_element_is_metal(bonds->atoms[atom].element)))
            continue;
        pieces->atoms[placed] = atom;
        const vs_piece piece =
            explore(bonds, of_ligands, pieces->atoms + placed, is_reached, images);
        placed += piece.count;
        has_memory = vs_list_push(&pieces->list, piece);
    }
    free(is_reached);
    free(images);
    return has_memory ? VS_OK : vs_no_memory(err);
}

void vs_pieces_free(vs_pieces *pieces) {
    free(pieces->list.at);
    free(pieces->atoms);
}
