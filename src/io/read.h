/* Reading a file's atoms as it lists them. The public calls go on to prepare them. */
#ifndef VS_IO_READ_H
#define VS_IO_READ_H

#include "io/scan.h"
#include "model/structure.h"

/* Reads the file at `path`, unless its `text` is given. */
vs_status vs_open_reader(const char *path, const vs_span *text, const vs_read_options *options,
                         vs_reader **out, vs_error *err);

/* The structure is not yet finished. Release it after a failure too. */
vs_status vs_read_frame(const vs_reader *reader, size_t frame, vs_structure **out, vs_error *err);

/* The same for atoms in arrays, which are one frame. */
vs_status vs_read_arrays(const vs_atom_arrays *atoms, const vs_read_options *options,
                         vs_structure **out, vs_error *err);

/* Names the file and the frame in the message of a failure. Returns status. */
vs_status vs_in_frame(vs_status status, const vs_reader *reader, size_t frame, vs_error *err);

#endif
