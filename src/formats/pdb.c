/* The Protein Data Bank's format. Records are read by their columns or, where a program or an
 * editor has shifted those, by their words. Each model is a frame. */
#include "formats/formats.h"
#include "formats/labels.h"
#include "formats/symbols.h"

#define CELL_LINES 7 /* CRYST1, and three each of ORIGX and SCALE */

static bool is_atom(vs_span line) {
    return vs_starts_with(line, "hetatm") ||
           (vs_starts_with(line, "atom") && !vs_is_letter(vs_char_at(line, 4)));
}

/* A model takes the last cell before it, unless it has its own. */
static vs_status index_pdb(vs_span text, vs_frame_texts *frames, vs_error *err) {
    vs_frame_text frame = {.text = text};
    bool has_atoms = false;
    for (vs_span rest = text, line; vs_next_line(&rest, &line);) {
        line = vs_trimmed(line);
        bool is_cell = vs_starts_with(line, "cryst1");
        vs_span from_here = {line.at, text.end, line.line};
        if (has_atoms && (vs_starts_with(line, "end") || vs_starts_with(line, "model") ||
                          (is_cell && frame.cell.line))) {
            frame.text.end = line.at;
            VS_TRY(vs_add_frame(frames, frame, err));
            frame.text = from_here;
            has_atoms = false;
        }
        if (is_cell) frame.cell = from_here;
        has_atoms |= is_atom(line);
    }
    return has_atoms || !frames->count ? vs_add_frame(frames, frame, err) : VS_OK;
}

/* Columns count from 1, as in the format's description. */
static vs_span field(vs_span line, size_t first, size_t last) {
    return vs_trimmed(vs_slice(line, first - 1, last - first + 1));
}

static bool has_points(vs_span line, size_t first, size_t second, size_t third) {
    return vs_char_at(line, first - 1) == '.' && vs_char_at(line, second - 1) == '.' &&
           vs_char_at(line, third - 1) == '.' && !memchr(line.at, '\t', vs_length(line));
}

/* The symbol is followed by Z, the number of molecules, which could pass for a part of it. */
static vs_span symbol_without_z(vs_span words) {
    vs_span whole = vs_trimmed(words), shorter = whole;
    while (!vs_is_empty(shorter) && vs_is_digit(shorter.end[-1])) shorter.end--;
    if (vs_is_empty(shorter)) return shorter;
    if (!vs_is_blank(shorter.end[-1])) return whole;
    vs_group_settings settings;
    vs_find_settings(whole, (vs_span){0}, &settings);
    if (!settings.count) return vs_trimmed(shorter);
    const char *symbol = settings.at->symbol;
    bool same_words = vs_count_words(whole) <= vs_count_words(vs_span_of(symbol));
    return same_words ? whole : vs_trimmed(shorter);
}

static vs_status read_cell(vs_span line, vs_draft *draft, vs_error *err) {
    static const size_t ends[] = {6, 15, 24, 33, 40, 47, 54};
    bool in_columns = has_points(line, 12, 21, 30) && has_points(line, 38, 45, 52) &&
                      vs_is_blank(vs_char_at(line, 54));
    vs_span rest = vs_after(line, 6), word;
    double cell[6];
    for (int k = 0; k < 6; k++) {
        if (in_columns)
            word = field(line, ends[k] + 1, ends[k + 1]);
        else
            vs_next_word(&rest, &word);
        VS_TRY(vs_read_number(word, k < 3 ? "a cell length" : "a cell angle", &cell[k], err));
    }
    if (cell[0] == 1 && cell[1] == 1 && cell[2] == 1)
        return vs_fail_at(line, err, "a cell of 1 Å means that there is none; give the real one");
    draft->symmetry.symbol = symbol_without_z(in_columns ? vs_slice(line, 54, 12) : rest);
    return vs_draft_cell(draft, cell, line, err);
}

/* SCALE records turn Cartesian positions into fractional ones where the axes are not the usual. */
static vs_status make_fractional(vs_span lines, vs_draft *draft, vs_error *err) {
    const vs_cell *cell = &draft->structure->cell;
    mat3 matrix = cell->inverse;
    vec3 shift = {0}, row;
    vs_span line, word, where = {0};
    for (int i = 0; i < CELL_LINES && vs_next_line(&lines, &line); i++) {
        line = vs_trimmed(line);
        int k = vs_char_at(line, 5) - '1';
        if (i && vs_starts_with(line, "cryst1")) break;
        if (!vs_starts_with(line, "scale") || k < 0 || k > 2) continue;
        line = vs_after(line, 6);
        VS_TRY(vs_take_vector(&line, "an element of SCALE", &row, err));
        if (vs_next_word(&line, &word))
            VS_TRY(vs_read_number(word, "the shift of SCALE", &shift.at[k], err));
        /* Six decimals are too few for a large cell, so they count only where they differ. */
        for (int j = 0; j < 3; j++) {
            if (fabs(row.at[j] - matrix.row[j].at[k]) < 5e-6) continue;
            matrix.row[j].at[k] = row.at[j];
            where = line;
        }
    }
    return vs_draft_scale(draft, matrix, shift, where, err);
}

typedef struct {
    vs_span name, position[3], occupancy, element;
    bool one_letter; /* the name begins in the column kept for such elements */
} atom_record;

static atom_record by_columns(vs_span line) {
    return (atom_record){
        .name = field(line, 13, 16),
        .position = {field(line, 31, 38), field(line, 39, 46), field(line, 47, 54)},
        .occupancy = field(line, 55, 60),
        .element = vs_is_blank(vs_char_at(line, 75)) ? field(line, 77, 78) : field(line, 76, 78),
        .one_letter = line.at[12] == ' ' && line.at[13] != ' '};
}

/* What stands between the name and the coordinates varies, but has no decimal point. */
static atom_record by_words(vs_span line) {
    atom_record atom = {0};
    vs_span rest = vs_after(line, vs_starts_with(line, "atom") ? 4 : 6), word;
    vs_next_word(&rest, &word);
    vs_next_word(&rest, &atom.name);
    while (vs_next_word(&rest, &word) && !vs_split_at(word, ".", NULL, NULL)) continue;
    atom.position[0] = word;
    vs_next_word(&rest, &atom.position[1]);
    vs_next_word(&rest, &atom.position[2]);
    for (bool first = true; vs_next_word(&rest, &word); first = false) {
        if (vs_is_letter(*word.at))
            atom.element = vs_leading_symbol(word) ? word : (vs_span){0};
        else if (first)
            atom.occupancy = word;
    }
    return atom;
}

static vs_status read_atom(vs_span line, vs_draft *draft, vs_error *err) {
    bool in_columns = has_points(line, 35, 43, 51) && !vs_is_digit(vs_char_at(line, 54));
    atom_record atom = in_columns ? by_columns(line) : by_words(line);
    vec3 position;
    for (int k = 0; k < 3; k++)
        VS_TRY(vs_read_number(atom.position[k], "an atom's coordinate", &position.at[k], err));
    bool has_element = vs_is_letter(vs_char_at(atom.element, 0));
    VS_TRY(vs_draft_add(draft, has_element ? atom.element : atom.name,
                        has_element ? VS_TYPE : VS_LABEL, position, err));
    /* " CA " is carbon and "CA  " calcium, if the writer kept to the rule. */
    draft->prefers_one_letter |=
        !has_element && atom.one_letter && vs_read_label(atom.name).otherwise;
    return vs_is_empty(atom.occupancy) ? VS_OK : vs_draft_occupancy(draft, atom.occupancy, err);
}

static bool is_damaged_atom(vs_span line) {
    if (*line.at == '#' || vs_starts_with(line, "remark") || vs_starts_with(line, "sigatm"))
        return false;
    return has_points(line, 35, 43, 51) ||
           (!vs_is_letter(*line.at) &&
            (vs_split_at(line, "atom ", NULL, NULL) || vs_split_at(line, "hetatm", NULL, NULL)));
}

static vs_status read_pdb(const vs_frame_text *frame, vs_draft *draft, vs_error *err) {
    vs_span rest = frame->cell, line;
    if (!vs_next_line(&rest, &line))
        return vs_fail(err, VS_ERR_INPUT, "there is no cell: the atoms need a CRYST1 record");
    VS_TRY(read_cell(vs_trimmed(line), draft, err));
    for (rest = frame->text; vs_next_line(&rest, &line);) {
        line = vs_trimmed(line);
        if (is_atom(line))
            VS_TRY(read_atom(line, draft, err));
        else if (is_damaged_atom(line))
            return vs_fail_at(line, err, "a record of an atom must begin with ATOM or HETATM");
    }
    return make_fractional(frame->cell, draft, err);
}

const vs_format vs_format_pdb = {{"pdb", "ent"}, index_pdb, read_pdb, NULL};
