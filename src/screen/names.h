/* Telling input files apart, and naming their block files. */
#ifndef VS_SCREEN_NAMES_H
#define VS_SCREEN_NAMES_H

#include "screen/job.h"
#include "screen/settings.h"

/* The last folder looked up, which is mostly the next too. Zeroed to begin with. */
typedef struct {
    char given[PATH_MAX], real[PATH_MAX];
} vs_folder_memo;

/* The same however the path is spelt. A link has an id of its own, as it has a name of its own. */
uint64_t vs_file_id(const char *path, vs_folder_memo *memo);

typedef struct {
    uint64_t stem, file;
} vs_name;

/* Files by their name without folder and extension. */
typedef VS_LIST(vs_name) vs_names;

vs_status vs_names_add(vs_names *names, const char *path, uint64_t file, vs_error *err);
/* Ends the adding, and keeps only the names that different files have. */
void vs_names_keep_shared(vs_names *names);
bool vs_name_is_shared(const vs_names *names, const char *path);

/* Differs for each file, frame and probe. `frame` is 0 where the file has only one. */
void vs_block_name(const vs_settings *settings, const vs_job *job, size_t frame, size_t probe,
                   char name[NAME_MAX + 1]);

#endif
