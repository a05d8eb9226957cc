#include "io/cif_block.h"

#include "io/cif_tokens.h"
#include "io/symbols.h"

#define MAX_FLAWS_SHOWN 3
#define MAX_TAGS_COMPARED 100000

typedef struct {
    vs_span name; /* comes first, so that vs_compare_texts() can sort these */
    vs_span charge;
} named_charge;

typedef struct {
    vs_span type, label, charge;
} site_names;

typedef struct {
    vs_cif_token token;
    const vs_frame_text *frame;
    vs_raw_structure *raw;
    vs_cif_block *block;
    VS_LIST(vs_span) tags;
    VS_LIST(unsigned char) columns; /* the items of the current loop */
    size_t flaws, items_after_atoms;
    vs_span model; /* of the last atom */
    bool has_atoms;
    VS_LIST(named_charge) named_charges;
    VS_LIST(site_names) sites; /* one for each of the raw structure's */
    vs_element_set listed_types;
    size_t unplaced_count; /* of sites without coordinates */
    vs_span first_unplaced;
} scanner;

static vs_status flaw(scanner *s, vs_span where, const char *what, vs_error *err) {
    vs_warnings *warnings = &s->raw->structure->warnings;
    vs_span line = vs_trimmed(vs_slice(where, 0, 60));
    vs_split_at(line, "\n", &line, NULL);
    if (++s->flaws > MAX_FLAWS_SHOWN) return VS_OK;
    return vs_warn(warnings, "syntax", err, "line %zu: %s (%.*s) is passed over", where.line, what,
                   VS_SHOWN(vs_trimmed(line)));
}

static bool is_coordinate(vs_cif_item item) { return item >= VS_CIF_FRACTIONAL; }
static bool is_symbol(vs_cif_item item) {
    return item >= VS_CIF_HALL && item <= VS_CIF_REFERENCE_SYMBOL;
}

static vs_status take_tag(scanner *s, vs_cif_item *item, vs_error *err) {
    vs_span tag = s->token.text;
    *item = vs_cif_item_of(tag);
    vs_cif_advance(&s->token);
    if (s->tags.count == MAX_TAGS_COMPARED || vs_list_push(&s->tags, tag)) return VS_OK;
    return vs_no_memory(err);
}

static size_t count_commas(vs_span text) {
    size_t count = 0;
    for (; !vs_is_empty(text); text.at++) count += *text.at == ',';
    return count;
}

/* People leave the quotes off `x, y, z` and `P 21/c`. */
static void join_unquoted(vs_cif_token *token, vs_cif_item item) {
    vs_span line = vs_cif_rest_of_line(token);
    vs_split_at(line, " _", &line, NULL);
    if (line.end > token->text.end && (is_symbol(item) || count_commas(line) == 2))
        token->text.end = token->rest.at = line.end;
}

/* An unknown value (? or .) comes back empty. One that `ends_row` may take the rest of its line. */
static vs_status take_value(scanner *s, vs_cif_item item, bool ends_row, vs_span *value,
                            vs_error *err) {
    vs_cif_token *token = &s->token;
    if (token->unclosed && item)
        return vs_fail_at(token->text, err, "the quote before %.*s is not closed",
                          VS_SHOWN(vs_trimmed(token->text)));
    if (token->unclosed) VS_TRY(flaw(s, token->text, "an unclosed quote", err));
    if (ends_row && !token->quoted && (item == VS_CIF_OPERATOR || is_symbol(item)))
        join_unquoted(token, item);
    *value = token->quoted ? vs_trimmed(token->text) : token->text;
    if (vs_length(*value) == 1 && (*value->at == '?' || *value->at == '.')) value->end = value->at;
    vs_cif_advance(token);
    return VS_OK;
}

static bool same_value(vs_span a, vs_span b) {
    double x, y;
    if (vs_is_number(a, &x) && vs_is_number(b, &y)) return x == y;
    return vs_cif_compare_tags(&a, &b) == 0;
}

static vs_status keep(scanner *s, vs_cif_item item, vs_span value, vs_error *err) {
    vs_span *kept = &s->block->values[item];
    if (!item || (vs_is_empty(value) && kept->line)) return VS_OK;
    if (item == VS_CIF_COPY_CODE)
        return vs_equals(value, "generate")
                   ? vs_fail_at(value, err,
                                "the atoms of a non-crystallographic copy are not listed; list "
                                "them, or save the structure as PDB, whose MTRIX is applied")
                   : VS_OK;
    if (item == VS_CIF_OPERATOR)
        return vs_is_empty(value) ? VS_OK : vs_add_operator(&s->raw->symmetry.listed, value, err);
    if (!vs_is_empty(*kept) && item != VS_CIF_OTHER_SYMMETRY && !same_value(*kept, value))
        return vs_fail_at(value, err, "%s is '%.*s' here, but '%.*s' on line %zu; remove one",
                          vs_cif_tag_of(item), VS_SHOWN(value), VS_SHOWN(*kept), kept->line);
    *kept = value;
    return VS_OK;
}

/* The charge in the most trusted column that the row's loop has. Zeroed if it has none. */
static vs_span best_charge(const vs_span row[VS_CIF_ITEMS], vs_cif_item first) {
    for (vs_cif_item item = first; item <= VS_CIF_BADER_CHARGE; item++)
        if (row[item].line) return row[item];
    return (vs_span){0};
}

/* Completes the site added last, of which its element has the given share. */
static vs_status describe_site(scanner *s, const vs_span row[VS_CIF_ITEMS], double share,
                               vs_error *err) {
    if (!vs_is_empty(row[VS_CIF_OCCUPANCY]))
        VS_TRY(vs_raw_read_occupancy(s->raw, row[VS_CIF_OCCUPANCY], err));
    s->raw->sites.at[s->raw->sites.count - 1].atom.occupancy *= VS_MIN(share, 1);
    vs_raw_set_disorder(s->raw, row[VS_CIF_ASSEMBLY], row[VS_CIF_GROUP]);
    if (!vs_is_empty(row[VS_CIF_CHARGE]))
        VS_TRY(vs_raw_read_charge(s->raw, row[VS_CIF_CHARGE], err));
    site_names names = {row[VS_CIF_TYPE], row[VS_CIF_LABEL], best_charge(row, VS_CIF_DDEC_CHARGE)};
    return vs_list_push(&s->sites, names) ? VS_OK : vs_no_memory(err);
}

/* A type symbol that names several elements makes a site for each, and these then merge. */
static vs_status add_sites(scanner *s, const vs_span row[VS_CIF_ITEMS], vs_span name,
                           vs_naming naming, vec3 position, vs_error *err) {
    const char *option = s->raw->options->elements;
    vs_mixture mixture;
    if (naming != VS_TYPE || !vs_read_mixture(name, &mixture) ||
        vs_element_from_option(option, row[VS_CIF_LABEL])) {
        VS_TRY(vs_raw_add_labelled(s->raw, name, naming, row[VS_CIF_LABEL], position, err));
        return describe_site(s, row, 1, err);
    }
    for (size_t i = 0; i < mixture.count; i++) {
        VS_TRY(vs_raw_add_element(s->raw, mixture.at[i].element, name.line, position, err));
        vs_raw_set_label(s->raw, row[VS_CIF_LABEL]);
        VS_TRY(describe_site(s, row, mixture.at[i].share, err));
    }
    return VS_OK;
}

static bool is_unplaced(const vs_span coordinates[3]) {
    for (int k = 0; k < 3; k++)
        if (!coordinates[k].line || !vs_is_empty(coordinates[k])) return false;
    return true;
}

/* An item that the row does not have is zeroed. */
static vs_status add_atom(scanner *s, const vs_span row[VS_CIF_ITEMS], vs_error *err) {
    /* Models that are in order have been parted into frames. */
    if (vs_cif_model_number(row[VS_CIF_MODEL]) < vs_cif_model_number(s->model))
        return vs_fail_at(row[VS_CIF_MODEL], err,
                          "model '%.*s' follows model '%.*s'; sort the atoms by model, and check "
                          "that no value is missing",
                          VS_SHOWN(row[VS_CIF_MODEL]), VS_SHOWN(s->model));
    s->model = row[VS_CIF_MODEL];
    /* A dummy marks a place, such as the centre of a ring. */
    if (vs_equals(row[VS_CIF_CALC_FLAG], "dum")) return VS_OK;
    s->block->cartesian = row[VS_CIF_CARTESIAN].line && !row[VS_CIF_FRACTIONAL].line;
    vs_cif_item first = s->block->cartesian ? VS_CIF_CARTESIAN : VS_CIF_FRACTIONAL;
    vs_naming naming = vs_is_empty(row[VS_CIF_TYPE]) ? VS_LABEL : VS_TYPE;
    vs_span name = row[naming == VS_TYPE || !row[VS_CIF_LABEL].line ? VS_CIF_TYPE : VS_CIF_LABEL];
    if (!name.line)
        return vs_bad_input(err,
                            "the atoms have neither _atom_site_type_symbol nor _atom_site_label");
    if (is_unplaced(row + first)) {
        if (!s->unplaced_count++)
            s->first_unplaced = vs_is_empty(row[VS_CIF_LABEL]) ? name : row[VS_CIF_LABEL];
        return VS_OK;
    }
    vec3 position;
    for (int k = 0; k < 3; k++) {
        if (vs_is_number(row[first + k], &position.at[k])) continue;
        const char *tag = vs_cif_tag_of(first + k);
        if (!row[first + k].line) return vs_fail_at(name, err, "the atoms have no %s", tag);
        VS_TRY(vs_read_number(row[first + k], tag, &position.at[k], err));
    }
    return add_sites(s, row, name, naming, position, err);
}

static vs_status add_type(scanner *s, const vs_span row[VS_CIF_ITEMS], vs_error *err) {
    s->listed_types.has[vs_read_label(row[VS_CIF_LISTED_TYPE]).element] = true;
    named_charge named = {row[row[VS_CIF_LABEL].line ? VS_CIF_LABEL : VS_CIF_LISTED_TYPE],
                          best_charge(row, VS_CIF_CHARGE)};
    if (vs_is_empty(named.name) || vs_is_empty(named.charge)) return VS_OK;
    return vs_list_push(&s->named_charges, named) ? VS_OK : vs_no_memory(err);
}

static vs_span charge_of(const scanner *s, size_t site, int element) {
    const site_names *names = &s->sites.at[site];
    if (names->charge.line || !s->named_charges.count) return names->charge;
    const vs_span keys[] = {names->label, names->type, vs_span_of(vs_element_symbol(element))};
    for (size_t i = 0; i < VS_COUNT(keys); i++) {
        const named_charge *found = bsearch(&keys[i], s->named_charges.at, s->named_charges.count,
                                            sizeof *found, vs_compare_texts);
        if (found) return found->charge;
    }
    return (vs_span){0};
}

/* Charges may also stand in a column that is named after their method, as QMOF has them, or in a
 * separate loop by atom type or label. They are used only if every site gets one. Oxidation numbers
 * are never read, since they are about twice a partial charge and would ruin an energy. */
static vs_status apply_other_charges(scanner *s, vs_error *err) {
    vs_raw_structure *raw = s->raw;
    if (raw->structure->has_charges) return VS_OK;
    vs_list_sort(&s->named_charges, vs_compare_texts);
    const vs_listed_site *without = NULL;
    bool has_charges = false;
    for (size_t i = 0; i < raw->sites.count; i++) {
        vs_listed_site *site = &raw->sites.at[i];
        if (vs_is_number(charge_of(s, i, site->atom.element), &site->atom.charge))
            has_charges |= site->atom.charge != 0;
        else if (!without)
            without = site;
    }
    raw->structure->has_charges = has_charges && !without;
    if (!without) return VS_OK;
    for (size_t i = 0; i < raw->sites.count; i++) raw->sites.at[i].atom.charge = 0;
    if (!has_charges) return VS_OK;
    return vs_warn(&raw->structure->warnings, "charges_incomplete", err,
                   "line %zu: the file gives no charge for this atom, so none of its charges are "
                   "read",
                   without->line);
}

/* Words that belong to no tag. They are harmless unless they are what is left of the atoms. */
static vs_status skip_strays(scanner *s, vs_error *err) {
    vs_span first = s->token.text;
    size_t words = 0, numbers = 0;
    double number;
    for (; s->token.kind == VS_CIF_VALUE; vs_cif_advance(&s->token), words++)
        numbers += vs_is_number(s->token.text, &number);
    if (s->has_atoms && s->items_after_atoms <= 1 && numbers >= 3)
        return vs_fail_at(first, err,
                          "a tag or a heading cuts these values off from the atoms' loop; move it");
    if (words == 1 && vs_equals(first, "end")) return VS_OK;
    return flaw(s, first, "text that belongs to no tag", err);
}

/* People leave the quotes off a formula too. */
static void note_formula(scanner *s) {
    vs_cif_token *token = &s->token;
    vs_span line = vs_cif_rest_of_line(token);
    vs_split_at(line, " _", &line, NULL);
    if (!token->quoted && line.end > token->text.end) token->text.end = token->rest.at = line.end;
    s->raw->has_formula |= vs_add_formula(&s->raw->stated, token->text);
}

static vs_status read_pair(scanner *s, vs_error *err) {
    vs_span tag = s->token.text, value;
    vs_cif_item item;
    VS_TRY(take_tag(s, &item, err));
    s->items_after_atoms++;
    if (item > VS_CIF_CHARGE && item <= VS_CIF_LISTED_TYPE) item = VS_CIF_UNREAD;
    if (s->token.kind != VS_CIF_VALUE)
        return item ? vs_fail_at(tag, err, "%.*s has no value, and no loop_ stands before it",
                                 VS_SHOWN(tag))
                    : VS_OK;
    if (vs_cif_is_formula(tag)) note_formula(s);
    VS_TRY(take_value(s, item, true, &value, err));
    if (item && s->token.kind == VS_CIF_VALUE &&
        (s->token.text.line == value.line || item == VS_CIF_OPERATOR || is_coordinate(item)))
        return vs_fail_at(s->token.text, err, "'%.*s' follows the one value that %.*s can have",
                          VS_SHOWN(s->token.text), VS_SHOWN(tag));
    return keep(s, item, value, err);
}

typedef enum { UNREAD_LOOP, ATOM_LOOP, OTHER_LOOP } loop_kind;

static vs_status read_columns(scanner *s, loop_kind *kind, vs_error *err) {
    vs_span seen[VS_CIF_ITEMS] = {0}, twice = {0};
    *kind = UNREAD_LOOP;
    for (s->columns.count = 0; s->token.kind == VS_CIF_TAG;) {
        vs_span tag = s->token.text;
        vs_cif_item item;
        VS_TRY(take_tag(s, &item, err));
        if (item && seen[item].line) {
            if (vs_cif_compare_tags(&tag, &seen[item]) == 0) twice = tag;
            item = VS_CIF_UNREAD;
        }
        seen[item] = tag;
        if (is_coordinate(item)) *kind = ATOM_LOOP;
        if (item && item < VS_CIF_LABEL && !*kind) *kind = OTHER_LOOP;
        if (!vs_list_push(&s->columns, (unsigned char)item)) return vs_no_memory(err);
    }
    if (*kind && twice.line)
        return vs_fail_at(twice, err, "%.*s stands twice in one loop", VS_SHOWN(twice));
    /* Other loops are keyed by the atoms' labels too, and only their types and charges matter. */
    for (size_t i = 0; i < s->columns.count && *kind != ATOM_LOOP; i++) {
        vs_cif_item item = s->columns.at[i];
        if (item > VS_CIF_LABEL && (item < VS_CIF_CHARGE || item > VS_CIF_LISTED_TYPE))
            s->columns.at[i] = VS_CIF_UNREAD;
    }
    return VS_OK;
}

static vs_status uneven_row(const scanner *s, vs_span row, vs_error *err) {
    return vs_fail_at(row, err,
                      "the row does not have the %zu values that its loop names; the file is cut "
                      "short, or a value is missing or astray",
                      s->columns.count);
}

static vs_status read_rows(scanner *s, loop_kind kind, vs_error *err) {
    vs_span row[VS_CIF_ITEMS] = {0};
    /* One value too few or too many shows only later. The first row to end mid-line is to blame. */
    vs_span suspect = {0};
    size_t charges_before = s->named_charges.count;
    while (s->token.kind == VS_CIF_VALUE) {
        vs_span start = s->token.text, value = start;
        size_t column = 0;
        for (; column < s->columns.count && s->token.kind == VS_CIF_VALUE; column++) {
            vs_cif_item item = s->columns.at[column];
            VS_TRY(take_value(s, item, column + 1 == s->columns.count, &value, err));
            row[item] = value;
            if (item && item < VS_CIF_LABEL) VS_TRY(keep(s, item, value, err));
        }
        if (column < s->columns.count) {
            if (column == 1 && vs_equals(start, "end")) return VS_OK;
            if (!kind && s->named_charges.count == charges_before) return VS_OK;
            return uneven_row(s, suspect.line ? suspect : start, err);
        }
        bool ends_mid_line = s->token.kind == VS_CIF_VALUE && s->token.text.line == value.line;
        if (ends_mid_line && !suspect.line) suspect = start;
        vs_status status = kind == ATOM_LOOP ? add_atom(s, row, err) : add_type(s, row, err);
        if (status == VS_ERR_INPUT && suspect.line && start.line - suspect.line <= 2 &&
            value.line > start.line)
            return uneven_row(s, suspect, err);
        if (status) return status;
    }
    return VS_OK;
}

static vs_status read_loop(scanner *s, vs_error *err) {
    vs_span start = s->token.text;
    loop_kind kind;
    vs_cif_advance(&s->token);
    VS_TRY(read_columns(s, &kind, err));
    s->items_after_atoms++;
    if (!s->columns.count) return VS_OK;
    if (kind == ATOM_LOOP) {
        if (s->has_atoms)
            return vs_fail_at(start, err,
                              "a second list of atoms begins; give each structure a data_ heading");
        s->has_atoms = true;
        s->items_after_atoms = 0;
    }
    if (kind != ATOM_LOOP || !s->frame->rows.line) return read_rows(s, kind, err);
    s->token = vs_cif_first(s->frame->rows);
    VS_TRY(read_rows(s, kind, err));
    s->token = vs_cif_first(s->frame->after_rows);
    return VS_OK;
}

static vs_status find_repeats(scanner *s, vs_error *err) {
    vs_list_sort(&s->tags, vs_cif_compare_tags);
    for (size_t i = 1; i < s->tags.count; i++) {
        const vs_span *a = &s->tags.at[i - 1], *b = a + 1;
        /* Each loop about atoms may begin with their labels. */
        if (vs_cif_compare_tags(a, b) == 0 && vs_cif_item_of(*a) != VS_CIF_LABEL &&
            vs_cif_item_of(*a) != VS_CIF_LISTED_TYPE)
            VS_TRY(flaw(s, a->line > b->line ? *a : *b, "a repeated tag", err));
    }
    return VS_OK;
}

static vs_status scan(scanner *s, vs_error *err) {
    while (s->token.kind != VS_CIF_END) {
        switch (s->token.kind) {
        case VS_CIF_TAG: VS_TRY(read_pair(s, err)); break;
        case VS_CIF_LOOP: VS_TRY(read_loop(s, err)); break;
        case VS_CIF_VALUE: VS_TRY(skip_strays(s, err)); break;
        default: vs_cif_advance(&s->token);
        }
    }
    /* A lone atom needs no loop. */
    const vs_span *values = s->block->values;
    if (!s->has_atoms && (values[VS_CIF_FRACTIONAL].line || values[VS_CIF_CARTESIAN].line))
        VS_TRY(add_atom(s, values, err));
    if (!s->raw->has_formula) s->raw->stated = s->listed_types;
    VS_TRY(apply_other_charges(s, err));
    if (s->unplaced_count)
        VS_TRY(vs_warn(&s->raw->structure->warnings, "no_coordinates", err,
                       "there are no coordinates for %zu of the sites, such as '%.*s' (line %zu); "
                       "those are left out, so the pores may be fuller than they seem",
                       s->unplaced_count, VS_SHOWN(s->first_unplaced), s->first_unplaced.line));
    VS_TRY(find_repeats(s, err));
    if (s->flaws <= MAX_FLAWS_SHOWN) return VS_OK;
    return vs_warn(&s->raw->structure->warnings, "syntax", err, "%zu flaws in all are passed over",
                   s->flaws);
}

vs_status vs_cif_scan_block(const vs_frame_text *frame, vs_raw_structure *raw, vs_cif_block *block,
                            vs_error *err) {
    *block = (vs_cif_block){0};
    scanner s = {.token = vs_cif_first(frame->text), .frame = frame, .raw = raw, .block = block};
    vs_status status = scan(&s, err);
    free(s.tags.at);
    free(s.columns.at);
    free(s.named_charges.at);
    free(s.sites.at);
    return status;
}
