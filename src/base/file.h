/* Writing files so that nothing is lost. */
#ifndef VS_BASE_FILE_H
#define VS_BASE_FILE_H

#include "base/error.h"

/* The file appears whole or not at all. A pipe or a device, such as /dev/stdout, is written to. */
vs_status vs_write_file(const char *path, const void *bytes, size_t size, vs_error *err);

/* Makes a folder and those above it. */
vs_status vs_make_folders(const char *path, vs_error *err);

/* In any letter case; `extension` includes its dot. */
bool vs_has_extension(const char *path, const char *extension);

#endif
