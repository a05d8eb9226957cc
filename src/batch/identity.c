#include "batch/identity.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/hash.h"

/* Makes a path absolute, without `.`, `..` or repeated slashes, from its text alone. The root
 * becomes the empty string. A path that is too long to open is cut short. */
static void normalise_path(const char *current, const char *path, char whole[PATH_MAX]) {
    snprintf(whole, PATH_MAX, "%s", *path == '/' || !current[1] ? "" : current);
    size_t end = strlen(whole);
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        if (length == 2 && strncmp(path, "..", 2) == 0) {
            while (end && whole[--end] != '/') continue;
        } else if ((length > 1 || *path != '.') && end + 1 + length < PATH_MAX) {
            whole[end++] = '/';
            memcpy(whole + end, path, length);
            end += length;
        }
    }
    whole[end] = '\0';
}

vs_status vs_file_locator_init(vs_file_locator *locator, const char *results_file, vs_error *err) {
    char folder[PATH_MAX];
    *locator = (vs_file_locator){0};
    if (!getcwd(locator->current, PATH_MAX)) return vs_cannot_read(".", errno, err);
    /* Results sent to a stream are most likely saved in the current folder. */
    vs_folder_of(vs_descriptor_behind(results_file) < 0 ? results_file : ".", folder);
    normalise_path(locator->current, folder, locator->results);
    return VS_OK;
}

uint64_t vs_file_id(vs_file_locator *locator, const char *path) {
    vs_folder_cache *cache = &locator->cache;
    char folder[PATH_MAX];
    /* A path that ends in a slash is all folder. */
    vs_folder_of(path, folder);
    if (!*basename(path)) snprintf(folder, sizeof folder, "%s", path);
    if (strcmp(folder, cache->given) != 0) {
        if (!realpath(folder, cache->real)) normalise_path(locator->current, folder, cache->real);
        snprintf(cache->given, PATH_MAX, "%s", folder);
    }
    return vs_hash_text(basename(path), vs_hash_text(cache->real, 0));
}

static bool ends_name(char c) { return c == '/' || !c; }

uint64_t vs_file_place(const vs_file_locator *locator, const char *path) {
    const char *from = locator->results;
    char to[PATH_MAX];
    normalise_path(locator->current, path, to);
    size_t shared = 0, steps_up = 0;
    for (size_t i = 0;; i++) {
        if (ends_name(from[i]) && ends_name(to[i])) shared = i;
        if (!from[i] || from[i] != to[i]) break;
    }
    for (from += shared; *from; from++) steps_up += *from == '/';
    return vs_hash_text(to + shared, steps_up);
}

static int by_key(const void *a, const void *b) {
    const vs_known_input *first = a, *second = b;
    return VS_COMPARE(first->key, second->key);
}

void vs_known_inputs_sort(vs_known_inputs *known) { vs_list_sort(known, by_key); }

const vs_known_input *vs_known_input_at(const vs_known_inputs *known, uint64_t key) {
    vs_known_input wanted = {.key = key};
    return known->count ? bsearch(&wanted, known->at, known->count, sizeof wanted, by_key) : NULL;
}
