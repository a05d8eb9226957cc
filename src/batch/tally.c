#include "batch/tally.h"

#include "base/hash.h"

size_t vs_tally_kind_of(vs_tally *tally, uint64_t key, const char *example) {
    for (size_t i = 0; i < tally->count; i++) {
        vs_tally_kind *kind = &tally->kinds[i];
        if (kind->key != key) continue;
        /* The earlier example may be of a row that is being done again. */
        if (!kind->shown.count && i + 1 < VS_TALLY_KINDS)
            vs_set_error(&kind->example, VS_OK, "%s", example);
        return i;
    }
    if (tally->count == VS_TALLY_KINDS) return VS_TALLY_KINDS - 1;
    vs_tally_kind *kind = &tally->kinds[tally->count++];
    vs_set_error(&kind->example, VS_OK, "%s", tally->count < VS_TALLY_KINDS ? example : "others");
    kind->key = key;
    kind->shown.text = kind->example.message;
    return tally->count - 1;
}

const vs_batch_count *vs_tally_ranked(const vs_tally *tally, size_t rank) {
    const vs_tally_kind *first = tally->kinds, *end = first + tally->count;
    for (const vs_tally_kind *kind = first; kind < end; kind++) {
        size_t ahead = 0;
        for (const vs_tally_kind *other = first; other < end; other++)
            ahead += other->shown.count > kind->shown.count ||
                     (other->shown.count == kind->shown.count && other < kind);
        if (ahead == rank && kind->shown.count) return &kind->shown;
    }
    return NULL;
}

uint64_t vs_cause_of(const char *message, const char *path) {
    char words[sizeof(vs_error)];
    size_t length = 0;
    if (strncmp(message, path, strlen(path)) == 0) message += strlen(path);
    for (const char *c = message; *c && length + 1 < sizeof words; c++) {
        const char *closing = *c == '\'' && c > message && c[-1] == ' ' ? strchr(c + 1, *c) : NULL;
        if (closing)
            c = closing;
        else if (*c >= 'a' && *c <= 'z')
            words[length++] = *c;
    }
    words[length] = 0;
    return vs_hash_text(words, 0);
}
