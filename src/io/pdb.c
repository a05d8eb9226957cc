/* The Protein Data Bank's format. Records are read by their columns or, where a program or an
 * editor has shifted those, by their words. Each model is a frame. */
#include "io/file_format.h"
#include "io/symbols.h"

#define CELL_LINES 7 /* CRYST1, and three each of ORIGX and SCALE */
#define MAX_MTRIX 1000

static bool is_atom(vs_span line) {
    return vs_starts_with(line, "hetatm") ||
           (vs_starts_with(line, "atom") && !vs_is_letter(vs_char_at(line, 4)));
}

/* A model takes the last cell before it, unless it has its own. */
static vs_status index_pdb(vs_span text, vs_frame_texts *frames, vs_error *err) {
    vs_frame_text frame = {.text = text};
    bool has_atoms = false, among_copies = false;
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
        if (vs_starts_with(line, "mtrix")) {
            if (!among_copies) frame.copies = line;
            frame.copies.end = line.end;
            among_copies = true;
        }
        among_copies &= !is_atom(line);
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

static vs_status read_cell(vs_span line, vs_raw_structure *raw, bool *is_placeholder,
                           vs_error *err) {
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
    if (cell[0] == cell[1] && cell[1] == cell[2] && (cell[0] == 1 || cell[0] == 0)) {
        *is_placeholder = true;
        return vs_raw_cell_from_option(raw, "CRYST1 has a cell of 1 Å or 0, which means none", err);
    }
    raw->symmetry.symbol = symbol_without_z(in_columns ? vs_slice(line, 54, 12) : rest);
    return vs_raw_set_cell(raw, cell, line, err);
}

/* SCALE records turn Cartesian positions into fractional ones where the axes are not the usual. */
static vs_status make_fractional(vs_span lines, vs_raw_structure *raw, vs_error *err) {
    const vs_cell *cell = &raw->structure->cell;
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
    return vs_raw_from_axes(raw, matrix, shift, where, err);
}

typedef struct {
    vs_span name, alternate, position[3], occupancy, element;
    bool one_letter; /* the name begins in the column kept for such elements */
} atom_record;

static atom_record by_columns(vs_span line) {
    return (atom_record){
        .name = field(line, 13, 16),
        .alternate = field(line, 17, 17),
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

static atom_record split_record(vs_span line) {
    bool in_columns = has_points(line, 35, 43, 51) && !vs_is_digit(vs_char_at(line, 54));
    return in_columns ? by_columns(line) : by_words(line);
}

/* EQeq writes charges in the occupancy column. They show by their signs, and by adding up to zero
 * as nearly as two decimals allow. */
static bool holds_charges(vs_span text) {
    double sum = 0, tolerance = 0, value;
    bool has_negative = false, has_gap = false;
    for (vs_span line; vs_next_line(&text, &line);) {
        line = vs_trimmed(line);
        if (!is_atom(line)) continue;
        if (!vs_is_number(split_record(line).occupancy, &value)) {
            has_gap = true; /* so that this record is blamed, and not the first negative one */
            continue;
        }
        sum += value;
        tolerance += 0.01;
        has_negative |= value < 0;
    }
    return has_negative && (has_gap || fabs(sum) <= tolerance);
}

static vs_status read_atom(vs_span line, const vs_operator *copy, bool has_charges,
                           vs_raw_structure *raw, vs_error *err) {
    atom_record atom = split_record(line);
    vec3 position;
    for (int k = 0; k < 3; k++)
        VS_TRY(vs_read_number(atom.position[k], "an atom's coordinate", &position.at[k], err));
    position = vs_apply(copy, position);
    size_t doubts = raw->doubts.count;
    if (vs_is_letter(vs_char_at(atom.element, 0)))
        VS_TRY(vs_raw_add_labelled(raw, atom.element, VS_SYMBOL, atom.name, position, err));
    else
        VS_TRY(vs_raw_add(raw, atom.name, VS_LABEL, position, err));
    /* " CA " is carbon and "CA  " calcium, if the writer kept to the rule. */
    if (raw->doubts.count > doubts) {
        vs_doubt *doubt = &raw->doubts.at[doubts];
        doubt->is_aligned_as_light = atom.one_letter && doubt->label.otherwise;
    }
    atom.occupancy.line = line.line; /* also where the record ends before it */
    if (has_charges) return vs_raw_read_charge(raw, atom.occupancy, err);
    if (vs_is_empty(atom.occupancy)) return VS_OK;
    VS_TRY(vs_raw_read_occupancy(raw, atom.occupancy, err));
    /* On a whole atom, that column is the end of a long name or the start of the residue's. */
    if (raw->sites.at[raw->sites.count - 1].atom.occupancy < 1)
        vs_raw_set_disorder(raw, (vs_span){0}, atom.alternate);
    return VS_OK;
}

static bool is_damaged_atom(vs_span line) {
    if (*line.at == '#' || vs_starts_with(line, "remark") || vs_starts_with(line, "sigatm"))
        return false;
    return has_points(line, 35, 43, 51) ||
           (!vs_is_letter(*line.at) &&
            (vs_split_at(line, "atom ", NULL, NULL) || vs_split_at(line, "hetatm", NULL, NULL)));
}

static vs_status read_atoms(vs_span rest, const vs_operator *copy, bool has_charges,
                            vs_raw_structure *raw, vs_error *err) {
    for (vs_span line; vs_next_line(&rest, &line);) {
        line = vs_trimmed(line);
        if (is_atom(line))
            VS_TRY(read_atom(line, copy, has_charges, raw, err));
        else if (is_damaged_atom(line))
            return vs_fail_at(line, err, "a record of an atom must begin with ATOM or HETATM");
    }
    return VS_OK;
}

/* Takes three MTRIX records, which turn and shift Cartesian positions. A 1 at their end says that
 * the copy's atoms are listed already. */
static vs_status take_copy(vs_span *rest, vs_operator *copy, bool *is_listed, vs_error *err) {
    vs_span line, word;
    for (int k = 0; k < 3; k++) {
        while (vs_next_line(rest, &line) && !vs_starts_with(vs_trimmed(line), "mtrix")) continue;
        line = vs_trimmed(line);
        if (vs_char_at(line, 5) != '1' + k)
            return vs_fail_at(line, err, "MTRIX%d should stand here", k + 1);
        line = vs_after(line, 6);
        vs_next_word(&line, &word); /* the serial number */
        vec3 row;
        VS_TRY(vs_take_vector(&line, "an element of MTRIX", &row, err));
        for (int j = 0; j < 3; j++) copy->rotation.row[j].at[k] = row.at[j];
        vs_next_word(&line, &word);
        VS_TRY(vs_read_number(word, "the shift of MTRIX", &copy->shift.at[k], err));
        *is_listed = vs_next_word(&line, &word) && vs_equals(word, "1");
    }
    if (fabs(fabs(mat_determinant(&copy->rotation)) - 1) < 0.01) return VS_OK;
    return vs_fail_at(line, err, "the matrix of MTRIX is no rotation; correct or remove it");
}

static vs_status read_pdb(const vs_frame_text *frame, vs_raw_structure *raw, vs_error *err) {
    vs_span rest = frame->cell, line;
    bool is_placeholder = false, has_charges = holds_charges(frame->text);
    if (vs_next_line(&rest, &line))
        VS_TRY(read_cell(vs_trimmed(line), raw, &is_placeholder, err));
    else
        VS_TRY(vs_raw_cell_from_option(raw, "the file has no CRYST1 record", err));
    if (has_charges)
        VS_TRY(vs_warn(&raw->structure->warnings, "charges_in_occupancy", err,
                       "the occupancies have both signs and add up to zero, so they are read as "
                       "charges, as EQeq writes them"));
    vs_operator copy = VS_IDENTITY_OPERATOR;
    VS_TRY(read_atoms(frame->text, &copy, has_charges, raw, err));
    size_t count = 0;
    for (rest = frame->copies; !vs_is_empty(rest) && raw->sites.count;) {
        bool is_listed = false;
        if (++count > MAX_MTRIX)
            return vs_fail_at(rest, err, "there are more MTRIX copies than the limit of %d",
                              MAX_MTRIX);
        VS_TRY(take_copy(&rest, &copy, &is_listed, err));
        if (!is_listed) VS_TRY(read_atoms(frame->text, &copy, has_charges, raw, err));
    }
    return make_fractional(is_placeholder ? (vs_span){0} : frame->cell, raw, err);
}

const vs_format vs_format_pdb = {{"pdb", "ent"}, index_pdb, read_pdb, NULL};
