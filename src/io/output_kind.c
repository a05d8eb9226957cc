/* Keeping an output from destroying a file of another kind.
 *
 * A forgotten word, as in `analyze --block a.cif b.cif`, makes an output of a file that was meant
 * to be read. So a file that holds anything is replaced only if its first bytes show an earlier
 * output of the same kind. Its name proves nothing. */
#include <errno.h>
#include <stdio.h>

#include "base/file.h"
#include "io/output_kind.h"

#define HEAD_SIZE 4096
#define SPACES " \t\r\n"

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool has_first_key(const char *head, const char *quoted_key) {
    head += strspn(head, SPACES);
    return *head == '{' && starts_with(head + 1 + strspn(head + 1, SPACES), quoted_key);
}

/* RASPA2's layout is a count, and then four numbers on each line. */
static bool is_block(const char *head) {
    if (has_first_key(head, "\"BlockingPockets\"")) return true;
    const char *digits = head + strspn(head, " "), *rest = digits + strspn(digits, "0123456789");
    if (rest == digits || rest[strspn(rest, "0123456789.eE+-" SPACES)]) return false;
    rest += strspn(rest, " \t\r");
    if (*rest != '\n') return false;
    size_t words = 0;
    for (rest++; *(rest += strspn(rest, " \t\r")) && *rest != '\n'; rest += strcspn(rest, SPACES))
        words++;
    return words == (*digits == '0' ? 0 : 4);
}

static bool is_trace(const char *head) { return has_first_key(head, "\"traceEvents\""); }

/* Each frame of a route says how far the probe has come. */
static bool is_route(const char *head) { return strstr(head, "travelled="); }

/* Every format that can be written has a cell, which a probe's XYZ file lacks. */
static bool is_structure(const char *head) {
    static const char *const marks[] = {"_cell_length_a", "\ndata_",  "SPGR",
                                        "Unit cell",      "Lattice=", "CRYST1"};
    if (is_route(head) || starts_with(head, VS_AIF_OPENING)) return false;
    for (size_t i = 0; i < VS_COUNT(marks); i++)
        if (strstr(head, marks[i])) return true;
    return starts_with(head, "data_");
}

/* Every release begins a batch's table with these columns. */
static bool is_table(const char *head) {
    return starts_with(head, "name,path,frame,probe,atoms,a,b,c,alpha,beta,gamma,");
}

static bool is_isotherm_table(const char *head) {
    return starts_with(head, "name,temperature,pressure,");
}

static bool is_diffusion_table(const char *head) {
    return starts_with(head, "name,temperature,gas,method,");
}

static bool is_study_table(const char *head) { return starts_with(head, "name,status,"); }

/* A measured isotherm is in this format too, and could not be made again. */
static bool is_aif(const char *head) { return starts_with(head, VS_AIF_OPENING); }

static bool is_bench(const char *head) { return strstr(head, "\"" VS_BENCH_FORMAT "\""); }

static const struct {
    const char *name;
    bool (*matches)(const char *head);
} kinds[] = {
    [VS_OUTPUT_BLOCK] = {"a block file", is_block},
    [VS_OUTPUT_TRACE] = {"a trace", is_trace},
    [VS_OUTPUT_STRUCTURE] = {"a structure", is_structure},
    [VS_OUTPUT_ROUTE] = {"a route", is_route},
    [VS_OUTPUT_CSV] = {"a table of results", is_table},
    [VS_OUTPUT_BENCH] = {"a benchmark", is_bench},
    [VS_OUTPUT_ISOTHERM_CSV] = {"an isotherm's table", is_isotherm_table},
    [VS_OUTPUT_AIF] = {"a simulated isotherm", is_aif},
    [VS_OUTPUT_DIFFUSION_CSV] = {"a table of diffusion", is_diffusion_table},
    [VS_OUTPUT_STUDY_TABLE] = {"a table of structures", is_study_table},
    [VS_OUTPUT_OTHER] = {"this output", NULL},
};

/* What the file is, as a message would call it, or NULL if it is of no known kind. */
static const char *name_of_contents(const char *head) {
    if (is_bench(head)) return kinds[VS_OUTPUT_BENCH].name;
    if (has_first_key(head, "\"schema\"")) return "results";
    if (is_table(head)) return kinds[VS_OUTPUT_CSV].name; /* its errors may quote a CIF's tags */
    if (is_study_table(head)) return kinds[VS_OUTPUT_STUDY_TABLE].name;
    for (size_t i = 0; i < VS_OUTPUT_OTHER; i++)
        if (kinds[i].matches(head)) return kinds[i].name;
    return NULL;
}

/* Nothing is lost by writing to a pipe, a device, an empty file, or what is behind /dev/stdout. */
static bool holds_data(const char *path) {
    struct stat facts;
    if (vs_descriptor_behind(path) >= 0 && lstat(path, &facts) == 0 && !S_ISREG(facts.st_mode))
        return false;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_size > 0;
}

vs_status vs_check_output_kind(const char *path, vs_output_kind kind, vs_error *err) {
    if ((size_t)kind >= VS_COUNT(kinds))
        return vs_fail(err, VS_ERR_ARGUMENT, "this library knows no kind of output %d", (int)kind);
    path = vs_output_path(path);
    if (!holds_data(path)) return VS_OK;
    FILE *file = fopen(path, "re");
    if (!file) return vs_cannot_write(path, errno, err);
    char head[HEAD_SIZE + 1];
    head[fread(head, 1, HEAD_SIZE, file)] = '\0';
    fclose(file);

    const char *found = name_of_contents(head);
    if (found == kinds[kind].name) return VS_OK;
    if (!found && kind != VS_OUTPUT_STRUCTURE && vs_is_structure_path(path))
        found = kinds[VS_OUTPUT_STRUCTURE].name;
    if (!found && kind == VS_OUTPUT_OTHER) return VS_OK;
    return vs_fail(err, VS_ERR_OUTPUT,
                   "%s: holds %s, which %s would replace; give the output another name, or delete "
                   "this file first",
                   path, found ? found : "something else", kinds[kind].name);
}
