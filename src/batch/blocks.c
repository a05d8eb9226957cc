#include "batch/blocks.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/hash.h"
#include "output/block_file.h"
#include "output/json.h"

#define MAX_STEM_LENGTH 180 /* leaves room for what vs_block_path() adds */

/* ---- Names ---- */

/* A row must be able to give the name of its block file, and JSON holds only UTF-8. */
static void make_valid_utf8(char *stem) {
    json_t *text = json_string(stem);
    for (char *c = stem; *c && !text; c++)
        if (*c & 0x80) *c = '~';
    json_decref(text);
}

static void stem_of(const char *path, char stem[MAX_STEM_LENGTH + 1]) {
    const char *name = basename(path);
    size_t length = strlen(name) - (vs_has_extension(name, ".gz") ? 3 : 0);
    const char *dot = memrchr(name, '.', length);
    if (dot && dot > name) length = (size_t)(dot - name);
    length = VS_MIN(length, MAX_STEM_LENGTH);
    while (length && (name[length] & 0xc0) == 0x80) length--; /* not within a character */
    snprintf(stem, MAX_STEM_LENGTH + 1, "%.*s", (int)length, name);
    make_valid_utf8(stem);
}

/* The key ignores letter case, because some file systems do. */
static uint64_t stem_key(const char *path) {
    char stem[MAX_STEM_LENGTH + 1];
    stem_of(path, stem);
    for (char *c = stem; *c; c++)
        if (*c >= 'A' && *c <= 'Z') *c += 'a' - 'A';
    return vs_hash_text(stem, 0);
}

vs_status vs_names_add(vs_names *names, const char *path, uint64_t file, vs_error *err) {
    return vs_list_push(names, (vs_known_input){stem_key(path), file}) ? VS_OK : vs_no_memory(err);
}

vs_status vs_names_add_block(vs_names *names, const char *block, uint64_t file, vs_error *err) {
    char plain[NAME_MAX + 1];
    size_t length = strcspn(block, "~@");
    snprintf(plain, sizeof plain, "%.*s%s", (int)length, block, block[length] ? ".block" : "");
    return vs_names_add(names, plain, file, err);
}

void vs_names_keep_shared(vs_names *names) {
    vs_known_inputs_sort(names);
    size_t kept = 0;
    for (size_t i = 1; i < names->count; i++)
        if (names->at[i].key == names->at[i - 1].key && names->at[i].file != names->at[i - 1].file)
            names->at[kept++] = names->at[i];
    names->count = kept;
}

bool vs_name_is_shared(const vs_names *names, const char *path) {
    return vs_known_input_at(names, stem_key(path)) != NULL;
}

void vs_block_path(const vs_settings *settings, const vs_job *job, size_t frame, size_t probe,
                   char path[VS_BLOCK_PATH_SIZE]) {
    char stem[MAX_STEM_LENGTH + 1], file[20] = "", of_frame[24] = "", of_probe[64] = "";
    stem_of(job->path, stem);
    /* A stem with ~ or @ could equal another stem with its suffixes, so it gets the id too. */
    if (job->name_is_shared || strpbrk(stem, "~@"))
        snprintf(file, sizeof file, "~%016" PRIx64, job->file);
    if (frame) snprintf(of_frame, sizeof of_frame, "@%zu", frame);
    locale_t callers = uselocale(vs_c_locale());
    const vs_batch_probe *current = &settings->probes[probe];
    if (settings->temperature_count > 1)
        snprintf(of_probe, sizeof of_probe, "@%s@%gK", current->label, current->temperature);
    else if (settings->probe_count > 1 && current->molecule)
        snprintf(of_probe, sizeof of_probe, "@%s", current->label);
    else if (settings->probe_count > 1)
        snprintf(of_probe, sizeof of_probe, "@r%.15g", current->radius);
    uselocale(callers);
    snprintf(path, VS_BLOCK_PATH_SIZE, "%s/%s%s%s%s%s", settings->options.block_dir, stem, file,
             of_frame, of_probe, settings->options.block_extension);
}

/* ---- Claims and writing ---- */

static uint64_t claim_for(const vs_settings *settings, const vs_job *job, const char *path,
                          uint64_t content) {
    uint64_t run = vs_hash_text(basename(settings->options.out), job->place);
    return vs_hash_text(basename(path), vs_hash_text(settings->text, run) ^ content);
}

static void claim_path(const vs_settings *settings, uint64_t claim, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/.voidscope-%016" PRIx64 ".part", settings->options.block_dir,
             claim);
}

static vs_status make_claim(const vs_settings *settings, uint64_t claim, vs_error *err) {
    char path[PATH_MAX];
    claim_path(settings, claim, path);
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0) return vs_cannot_write(path, errno, err);
    close(file);
    return VS_OK;
}

static bool is_claimed(const vs_settings *settings, uint64_t claim) {
    char path[PATH_MAX];
    claim_path(settings, claim, path);
    return access(path, F_OK) == 0;
}

void vs_block_release_claim(const vs_settings *settings, uint64_t claim) {
    char path[PATH_MAX];
    claim_path(settings, claim, path);
    unlink(path);
}

static vs_status store(const vs_settings *settings, const vs_job *job, const vs_text *text,
                       const char *path, uint64_t content, vs_error *err) {
    uint64_t claim = claim_for(settings, job, path, content);
    struct stat stats;
    if (lstat(path, &stats) != 0) {
        bool taken;
        VS_TRY(make_claim(settings, claim, err));
        VS_TRY(vs_create_file(path, text->at, text->count, &taken, err));
        if (!taken) return VS_OK;
    }
    uint64_t found = vs_hash_file(path), old_claim = claim_for(settings, job, path, found);
    if (found == content) return VS_OK;
    if (!found) return vs_cannot_write(path, EEXIST, err);
    /* A power cut may leave a file empty. */
    if (found != vs_hash_text("", 0) && !is_claimed(settings, old_claim))
        return vs_fail(err, VS_ERR_OUTPUT,
                       "%s: holds other spheres than this batch finds, and its results do not "
                       "record that file; give each batch its own --block-dir, or delete the file "
                       "if it is out of date",
                       path);
    VS_TRY(make_claim(settings, claim, err));
    VS_TRY(vs_write_file(path, text->at, text->count, err));
    vs_block_release_claim(settings, old_claim);
    return VS_OK;
}

vs_status vs_block_write(const vs_settings *settings, const vs_job *job, const vs_result *result,
                         const char *path, uint64_t *content, uint64_t *claim, vs_error *err) {
    vs_text text = vs_block_text(result, path);
    vs_status status = text.failed ? vs_no_memory(err) : VS_OK;
    if (!status) {
        *content = vs_hash_text(text.at, 0);
        *claim = claim_for(settings, job, path, *content);
        status = store(settings, job, &text, path, *content, err);
        if (status) vs_block_release_claim(settings, *claim);
    }
    free(text.at);
    return status;
}
