/* XYZ. A frame is the count, a comment, and a row for each atom. In extended XYZ the comment is
 * key=value pairs, which give the cell and the columns. */
#include "io/file_format.h"
#include "io/written_atoms.h"

#define MAX_COLUMNS 100000

/* Frames are found by their count lines, not by counting, so one wrong count spoils one frame. */
static vs_status index_xyz(vs_span text, vs_frame_texts *frames, vs_error *err) {
    vs_span frame = text, rest = text, line;
    bool begun = false;
    size_t count;
    while (vs_next_line(&rest, &line)) {
        if (!vs_is_count(vs_trimmed(line), &count)) continue;
        if (begun) {
            frame.end = line.at;
            VS_TRY(vs_add_frame(frames, (vs_frame_text){.text = frame}, err));
            frame = (vs_span){line.at, text.end, line.line};
        }
        begun = true;
        vs_next_line(&rest, &line); /* a comment may be a number too */
    }
    return vs_add_frame(frames, (vs_frame_text){.text = frame}, err);
}

/* A word, or what stands in quotes, braces or brackets, which may be nested. */
static vs_span take_value(vs_span *rest) {
    *rest = vs_trimmed(*rest);
    static const char openers[] = "\"'{[", closers[] = "\"'}]";
    const char *opener = vs_is_empty(*rest) ? NULL : strchr(openers, *rest->at);
    vs_span value;
    if (!opener) {
        vs_next_word(rest, &value);
        return value;
    }
    size_t length = 1;
    for (size_t depth = 1; length < vs_length(*rest); length++) {
        char c = rest->at[length];
        if (c == '\\')
            length++;
        else if (c == closers[opener - openers])
            depth--;
        else if (c == *opener)
            depth++;
        if (!depth) break;
    }
    value = vs_slice(*rest, 1, length - 1);
    *rest = vs_after(*rest, length + 1);
    return value;
}

static bool find_value(vs_span line, const char *key, vs_span *value) {
    for (vs_span before, word = {0}; vs_split_at(line, "=", &before, &line);) {
        vs_span last = {0};
        while (vs_next_field(&before, "\",;#", &word)) last = word;
        *value = take_value(&line);
        if (vs_equals(last, key)) return true;
    }
    return false;
}

static vs_status read_lattice(vs_span value, mat3 *lattice, vs_error *err) {
    vs_span word;
    for (int i = 0; i < 9; i++) {
        vs_next_field(&value, ",[]", &word);
        VS_TRY(vs_read_number(word, "one of the Lattice's nine numbers",
                              &lattice->row[i / 3].at[i % 3], err));
    }
    if (!vs_next_field(&value, ",[]", &word)) return VS_OK;
    return vs_fail_at(word, err,
                      "the Lattice has more than nine numbers; write decimals with a point");
}

enum { SPECIES, NUMBER, X, Y, Z, CHARGE, OCCUPANCY, LABEL, PROPERTIES };

/* Where each property stands in a row, from 1; 0 if nowhere. */
typedef struct {
    size_t of[PROPERTIES], count;
} columns;

static void place_property(columns *where, vs_span name, vs_span type, size_t width) {
    static const struct {
        const char *name;
        int property;
    } known[] = {{"species", SPECIES},
                 {"element", SPECIES},
                 {"z", NUMBER},
                 {"numbers", NUMBER},
                 {"pos", X},
                 {"positions", X},
                 {"charge", CHARGE},
                 {"charges", CHARGE},
                 {"initial_charges", CHARGE},
                 {"q", CHARGE},
                 {"occupancy", OCCUPANCY},
                 {"label", LABEL},
                 {"labels", LABEL}};
    for (size_t i = 0; i < VS_COUNT(known); i++) {
        int property = known[i].property;
        if (!vs_equals(name, known[i].name) || width != (property == X ? 3 : 1) ||
            (property == NUMBER && !vs_equals(type, "i")) ||
            (property == LABEL && !vs_equals(type, "s")))
            continue;
        for (size_t k = 0; k < width; k++) where->of[property + k] = where->count + 1 + k;
    }
    where->count += width;
}

static vs_status read_columns(vs_span comment, columns *where, vs_error *err) {
    vs_span value, name, type, word;
    *where = (columns){{[SPECIES] = 1, [X] = 2, [Y] = 3, [Z] = 4}, 4};
    if (!find_value(comment, "properties", &value)) return VS_OK;
    *where = (columns){0};
    for (size_t width; vs_next_field(&value, ":", &name);) {
        vs_next_field(&value, ":", &type);
        vs_next_field(&value, ":", &word);
        if (!vs_is_count(word, &width) || where->count + width > MAX_COLUMNS)
            return vs_fail_at(name, err,
                              "the property '%.*s' needs a type and a width, as in pos:R:3",
                              VS_SHOWN(name));
        place_property(where, name, type, width);
    }
    if (where->of[X] && (where->of[SPECIES] || where->of[NUMBER])) return VS_OK;
    return vs_fail_at(comment, err, "the Properties must include species:S:1 and pos:R:3");
}

static vs_status read_atom(vs_span row, const columns *where, vs_raw_structure *raw,
                           vs_error *err) {
    vs_span words[PROPERTIES] = {0}, word;
    for (size_t column = 1; column <= where->count; column++) {
        if (!vs_next_word(&row, &word))
            return vs_fail_at(row, err, "the atom's row has %zu columns, but needs %zu", column - 1,
                              where->count);
        for (int property = 0; property < PROPERTIES; property++)
            if (where->of[property] == column) words[property] = word;
    }
    vec3 position;
    for (int k = 0; k < 3; k++)
        VS_TRY(vs_read_number(words[X + k], "an atom's coordinate", &position.at[k], err));
    size_t number;
    if (where->of[SPECIES]) {
        vs_naming naming = where->of[LABEL] ? VS_TYPE : VS_LABEL;
        VS_TRY(vs_raw_add_labelled(raw, words[SPECIES], naming, words[LABEL], position, err));
    } else if (vs_is_count(words[NUMBER], &number) && number && number < VS_ELEMENT_COUNT) {
        VS_TRY(vs_raw_add_element(raw, (int)number, row.line, position, err));
        vs_raw_set_label(raw, words[LABEL]);
    } else {
        return vs_fail_at(row, err, "'%.*s' is no element's number", VS_SHOWN(words[NUMBER]));
    }
    if (where->of[CHARGE]) VS_TRY(vs_raw_read_charge(raw, words[CHARGE], err));
    return where->of[OCCUPANCY] ? vs_raw_read_occupancy(raw, words[OCCUPANCY], err) : VS_OK;
}

static vs_status read_cell(vs_span comment, vs_raw_structure *raw, vs_error *err) {
    vs_span value;
    mat3 lattice;
    if (!find_value(comment, "lattice", &value))
        return vs_raw_cell_from_option(
            raw, "the comment line has no Lattice=\"ax ay az bx by bz cx cy cz\"", err);
    VS_TRY(read_lattice(value, &lattice, err));
    VS_TRY(vs_raw_set_lattice(raw, &lattice, comment, err));
    return find_value(comment, "pbc", &value) ? vs_raw_check_periodic(raw, value, err) : VS_OK;
}

/* The comment is empty if its line is blank and an atom comes next. */
static vs_span take_comment(vs_span *rest) {
    vs_span ahead = *rest, line, word;
    vec3 position;
    vs_next_line(&ahead, &line);
    vs_span words = line;
    if (line.line > rest->line + 1 && vs_next_word(&words, &word) &&
        !vs_split_at(word, "=", NULL, NULL) && vs_take_vector(&words, "", &position, NULL) == VS_OK)
        return (vs_span){0};
    *rest = ahead;
    return line;
}

static vs_status read_xyz(const vs_frame_text *frame, vs_raw_structure *raw, vs_error *err) {
    vs_span rest = frame->text, row, counted;
    size_t count;
    columns where;
    vs_next_row(&rest, &row);
    vs_next_word(&row, &counted);
    VS_TRY(vs_read_atom_count(counted, &count, err));
    vs_span comment = take_comment(&rest);
    VS_TRY(read_cell(comment, raw, err));
    VS_TRY(read_columns(comment, &where, err));
    while (vs_next_row(&rest, &row)) VS_TRY(read_atom(row, &where, raw, err));
    vs_raw_from_cartesian(raw, &raw->structure->cell.input_vectors);
    return vs_raw_check_count(raw, counted, count, err);
}

static void write_xyz(const vs_structure *structure, const char *name, vs_text *text) {
    const mat3 *lattice = &structure->cell.input_vectors;
    bool has_occupancies = vs_has_partial_sites(structure), has_labels = vs_has_labels(structure);
    vs_text_add(text, "%zu\nLattice=\"", structure->atoms.count);
    for (int i = 0; i < 9; i++)
        vs_text_add(text, "%s%.8f", i ? " " : "", lattice->row[i / 3].at[i % 3]);
    vs_text_add(text, "\" Properties=species:S:1:pos:R:3%s%s%s pbc=\"T T T\" name=\"%s\"\n",
                structure->has_charges ? ":initial_charges:R:1" : "",
                has_occupancies ? ":occupancy:R:1" : "", has_labels ? ":label:S:1" : "", name);
    for (size_t i = 0; i < structure->atoms.count; i++) {
        const vs_atom *atom = &structure->atoms.at[i];
        vec3 at = vs_input_position(structure, atom);
        char word[VS_NAME_SIZE];
        vs_text_add(text, "%-2s %.8f %.8f %.8f", vs_element_symbol(atom->element), at.x, at.y,
                    at.z);
        if (structure->has_charges) vs_text_add(text, " %.9g", atom->charge);
        if (has_occupancies) vs_text_add(text, " %.9g", atom->occupancy);
        if (has_labels) vs_text_add(text, " %s", vs_label_word(atom, word));
        vs_text_add(text, "\n");
    }
}

const vs_format vs_format_xyz = {{"xyz", "extxyz"}, index_xyz, read_xyz, write_xyz};
