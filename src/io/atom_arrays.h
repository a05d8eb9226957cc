/* The reader of atoms that a program holds in arrays. */
#ifndef VS_IO_ATOM_ARRAYS_H
#define VS_IO_ATOM_ARRAYS_H

#include "io/raw_structure.h"

/* Gives `raw` the cell and the sites, as a file format's reader does. */
vs_status vs_read_atom_arrays(const vs_atom_arrays *atoms, vs_raw_structure *raw, vs_error *err);

#endif
