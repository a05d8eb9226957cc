/* What commands that write several files share. */
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"

#define MAX_LINKS 40

/* A file or, where there is none yet, its folder and its name there. */
typedef struct {
    struct stat known;
    char name[PATH_MAX];
} file_identity;

static bool identify_file(const char *given, file_identity *out) {
    char path[2 * PATH_MAX], link[PATH_MAX];
    *out = (file_identity){0};
    if (stat(given, &out->known) == 0) return true;
    snprintf(path, PATH_MAX, "%s", given);
    ssize_t length;
    for (int i = 0; i < MAX_LINKS && (length = readlink(path, link, sizeof link)) > 0; i++) {
        char *slash = strrchr(path, '/'), *name = slash && *link != '/' ? slash + 1 : path;
        snprintf(name, sizeof path - (size_t)(name - path), "%.*s", (int)length, link);
    }
    const char *slash = strrchr(path, '/');
    snprintf(out->name, sizeof out->name, "%.*s", NAME_MAX, slash ? slash + 1 : path);
    return stat(dirname(path), &out->known) == 0;
}

static bool same_file(const char *first, const char *second) {
    file_identity a, b;
    return first && second && identify_file(first, &a) && identify_file(second, &b) &&
           a.known.st_dev == b.known.st_dev && a.known.st_ino == b.known.st_ino &&
           strcmp(a.name, b.name) == 0;
}

int cli_check_files_differ(const cli_command *command, const cli_option *options,
                           const char *const *files, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (size_t k = i + 1; k < count; k++)
            if (same_file(files[i], files[k]))
                return cli_usage_error(command, "--%s and --%s name the same file", options[i].name,
                                       options[k].name);
    return CLI_PARSED;
}

static const int held[] = {SIGINT, SIGTERM, SIGHUP};
#define HELD_COUNT (sizeof held / sizeof *held)
static struct sigaction before[HELD_COUNT];
static atomic_int caught;

static void note_signal(int number) { caught = number; }

/* Until release_signals(), the first of these signals is only noted. It is then raised again. */
static void hold_signals(void) {
    const struct sigaction once = {.sa_handler = note_signal, .sa_flags = SA_RESETHAND};
    for (size_t i = 0; i < HELD_COUNT; i++)
        if (sigaction(held[i], NULL, &before[i]) == 0 && before[i].sa_handler != SIG_IGN)
            sigaction(held[i], &once, NULL);
}

static void release_signals(void) {
    for (size_t i = 0; i < HELD_COUNT; i++) sigaction(held[i], &before[i], NULL);
    if (caught) raise(caught);
}

static int watch_writing(double share, void *user) {
    const vs_options *options = user;
    if (options->progress) options->progress(share, options->progress_user);
    return caught != 0;
}

vs_status cli_write_grid(cli_analysis *how, vs_engine *engine, const vs_result *result,
                         vs_grid_options options, const char *path, vs_error *err) {
    options.progress = watch_writing;
    options.progress_user = &how->options;
    hold_signals();
    vs_status status = vs_result_write_grid(engine, result, &options, path, err);
    release_signals();
    return status;
}

vs_status cli_check_outputs(const cli_analysis *how, const vs_structure *structure,
                            const char *const *files, size_t count, vs_error *err) {
    const char *inputs[] = {vs_structure_describe(structure)->path, how->radii,
                            vs_probe_describe(how->options.probe)->path};
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
        for (size_t which = 0; which < count; which++)
            if (files[which] && vs_check_output(files[which], inputs[i], err)) return err->status;
    return VS_OK;
}
