/* The connected pieces of a crystal's bonds: its nets and molecules, or its ligands. */
#ifndef VS_CHEMISTRY_PIECES_H
#define VS_CHEMISTRY_PIECES_H

#include "chemistry/bonds.h"

typedef struct {
    const uint32_t *atoms;
    size_t count;
    int dimensionality; /* 0 for a molecule */
    /* A piece may reach only every second or third cell along its directions. Its images then make
     * that many separate nets, which run through each other. */
    size_t nets;
} vs_piece;

/* Release with vs_pieces_free(), after a failure too. */
typedef struct {
    VS_LIST(vs_piece) list;
    uint32_t *atoms; /* piece after piece */
} vs_pieces;

/* With `of_ligands`, the metals are left out. */
vs_status vs_pieces_init(vs_pieces *pieces, const vs_bonds *bonds, bool of_ligands, vs_error *err);
void vs_pieces_free(vs_pieces *pieces);

#endif
