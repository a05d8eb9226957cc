/* Loading a force field: a built-in one, or RASPA's files and the molecules that lie beside
 * them. */
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "io/raspa.h"

#define RASPA3_FILE "force_field.json"

typedef vs_status (*file_reader)(vs_forcefield *, vs_text_file *, vs_error *);

static const struct {
    const char *name;
    file_reader read;
    bool optional;
} raspa2_files[] = {{"force_field_mixing_rules.def", vs_read_mixing_rules, false},
                    {"pseudo_atoms.def", vs_read_pseudo_atoms, false},
                    {"force_field.def", vs_read_pair_rules, true}};

static vs_status not_a_forcefield(const char *source, vs_error *err) {
    return vs_fail(
        err, VS_ERR_ARGUMENT,
        "the force field must be auto, uff, dreiding, trappe-zeo, the folder of RASPA2's "
        "force_field_mixing_rules.def and pseudo_atoms.def, or RASPA3's force_field.json, "
        "not '%s'",
        source);
}

static bool holds(const char *folder, const char *name, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/%s", folder, name);
    return access(path, F_OK) == 0;
}

static bool is_forcefield_folder(const char *folder) {
    char path[PATH_MAX];
    return holds(folder, raspa2_files->name, path) || holds(folder, RASPA3_FILE, path);
}

static void add_to_hash(vs_forcefield *ff, uint64_t hash) {
    size_t length = strlen(ff->hash);
    snprintf(ff->hash + length, sizeof ff->hash - length, "%016" PRIx64, hash);
}

static vs_status read_file(vs_forcefield *ff, const char *path, file_reader read, vs_error *err) {
    VS_TRY(vs_add_message(&ff->paths, err, "%s", path));
    vs_text_file file;
    vs_status status = vs_text_file_load(path, &file, err);
    if (!status) status = read(ff, &file, err);
    free(file.bytes);
    return vs_in_context(status, path, err);
}

static vs_status add_gas(vs_forcefield *ff, const char *folder, const char *file_name,
                         const char *extension, vs_error *err) {
    if (!vs_has_extension(file_name, extension)) return VS_OK;
    char stem[NAME_MAX + 1], path[PATH_MAX];
    snprintf(stem, sizeof stem, "%.*s", (int)(strlen(file_name) - strlen(extension)), file_name);
    const char *name = vs_built_in_name(stem);
    bool is_cobalt = strcmp(stem, "Co") == 0;
    if (!name || is_cobalt || !holds(folder, file_name, path)) return VS_OK;
    if (!vs_list_push(&ff->gases, (vs_gas_file){name, strdup(path), NULL}))
        return vs_no_memory(err);
    vs_gas_file *gas = &ff->gases.at[ff->gases.count - 1];
    bool has_memory = gas->path && vs_probe_load(path, NULL, &gas->molecule, NULL) != VS_ERR_MEMORY;
    return has_memory ? VS_OK : vs_no_memory(err);
}

/* RASPA looks for a molecule's file beside the force field, as CO2.def or CO2.json. */
static vs_status find_gases(vs_forcefield *ff, const char *folder, const char *extension,
                            vs_error *err) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0) return vs_cannot_read(folder, errno, err);
    vs_status status = VS_OK;
    for (int i = 0; i < count; i++) {
        if (!status) status = add_gas(ff, folder, entries[i]->d_name, extension, err);
        free(entries[i]);
    }
    free(entries);
    return status;
}

static vs_status read_raspa3(vs_forcefield *ff, const char *path, vs_error *err) {
    char folder[PATH_MAX];
    vs_folder_of(path, folder);
    add_to_hash(ff, vs_hash_file(path));
    VS_TRY(read_file(ff, path, vs_read_raspa3_forcefield, err));
    return find_gases(ff, folder, ".json", err);
}

/* The source is a folder, or RASPA3's file. */
static vs_status read_files(vs_forcefield *ff, vs_error *err) {
    struct stat facts;
    char path[PATH_MAX];
    if (stat(ff->source, &facts) == 0 && !S_ISDIR(facts.st_mode)) {
        if (vs_has_extension(ff->source, ".json")) return read_raspa3(ff, ff->source, err);
        return not_a_forcefield(ff->source, err);
    }
    if (!holds(ff->source, raspa2_files->name, path) && holds(ff->source, RASPA3_FILE, path))
        return read_raspa3(ff, path, err);
    for (size_t i = 0; i < VS_COUNT(raspa2_files); i++) {
        if (holds(ff->source, raspa2_files[i].name, path) || !raspa2_files[i].optional)
            VS_TRY(read_file(ff, path, raspa2_files[i].read, err));
        add_to_hash(ff, vs_hash_file(path));
    }
    return find_gases(ff, ff->source, ".def", err);
}

static vs_status read_text(vs_forcefield *ff, const char *text, size_t size, vs_error *err) {
    VS_TRY(vs_add_message(&ff->paths, err, "%s", ff->source));
    vs_text_file file;
    vs_status status = vs_text_file_copy(text, size, &file, err);
    if (!status) status = vs_read_raspa3_forcefield(ff, &file, err);
    if (!status) add_to_hash(ff, vs_hash_bytes(text, size, 0));
    free(file.bytes);
    return vs_in_context(status, ff->source, err);
}

static vs_status unless_failed(vs_status status, vs_forcefield **out) {
    if (!status) return VS_OK;
    vs_forcefield_free(*out);
    *out = NULL;
    return status;
}

vs_status vs_forcefield_read_text(const char *name, const char *text, size_t size,
                                  vs_forcefield **out, vs_error *err) {
    *out = NULL;
    if (!name || !*name) name = RASPA3_FILE;
    /* Results record a force field by its name, so this one must not pass for a built-in one. */
    if (vs_built_in_forcefield(name))
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "'%s' is a built-in force field; give yours another name", name);
    const vs_status status = vs_forcefield_new(name, out, err);
    return unless_failed(status ? status : read_text(*out, text, size, err), out);
}

vs_status vs_forcefield_load(const char *source, vs_forcefield **out, vs_error *err) {
    const char *built_in = vs_built_in_forcefield(source);
    *out = NULL;
    if (built_in && strcmp(source, built_in) != 0 && is_forcefield_folder(source))
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "'%s' is both a folder and a built-in force field; write ./%s or %s", source,
                       source, built_in);
    if (!built_in && !strchr(source, '/') && access(source, F_OK) != 0)
        return not_a_forcefield(source, err);
    const vs_status status = vs_forcefield_new(built_in ? built_in : source, out, err);
    return unless_failed(status || built_in ? status : read_files(*out, err), out);
}
