#include "io/cif_tags.h"

static const struct {
    const char *tag;
    vs_cif_item item;
} known[] = {
    {"_cell_length_a", VS_CIF_CELL},
    {"_cell_length_b", VS_CIF_CELL + 1},
    {"_cell_length_c", VS_CIF_CELL + 2},
    {"_cell_angle_alpha", VS_CIF_CELL + 3},
    {"_cell_angle_beta", VS_CIF_CELL + 4},
    {"_cell_angle_gamma", VS_CIF_CELL + 5},
    {"_space_group_symop_operation_xyz", VS_CIF_OPERATOR},
    {"_symmetry_equiv_pos_as_xyz", VS_CIF_OPERATOR},
    {"_space_group_name_hall", VS_CIF_HALL},
    {"_symmetry_space_group_name_hall", VS_CIF_OLD_HALL},
    {"_space_group_name_h-m_alt", VS_CIF_SYMBOL},
    {"_symmetry_space_group_name_h-m", VS_CIF_OLD_SYMBOL},
    {"_space_group_name_h-m", VS_CIF_REFERENCE_SYMBOL},
    {"_space_group_name_h-m_ref", VS_CIF_REFERENCE_SYMBOL},
    {"_space_group_it_number", VS_CIF_NUMBER},
    {"_symmetry_int_tables_number", VS_CIF_OLD_NUMBER},
    {"_space_group_it_coordinate_system_code", VS_CIF_CHOICE},
    {"_space_group_symop_ssg_operation_algebraic", VS_CIF_OTHER_SYMMETRY},
    {"_space_group_symop_magn_operation_xyz", VS_CIF_OTHER_SYMMETRY},
    {"_atom_sites_cartn_transform_axes", VS_CIF_CARTESIAN_AXES},
    {"_atom_site_label", VS_CIF_LABEL},
    {"_atom_site_label_atom_id", VS_CIF_LABEL},
    {"_atom_site_type_symbol", VS_CIF_TYPE},
    {"_atom_site_occupancy", VS_CIF_OCCUPANCY},
    {"_atom_site_charge", VS_CIF_CHARGE},
    {"_atom_site_partial_charge", VS_CIF_CHARGE},
    {"_atom_type_partial_charge", VS_CIF_CHARGE},
    {"_atom_type_charge", VS_CIF_CHARGE},
    {"_atom_type_symbol", VS_CIF_LISTED_TYPE},
    {"_struct_ncs_oper_code", VS_CIF_COPY_CODE},
    {"_atom_site_calc_flag", VS_CIF_CALC_FLAG},
    {"_atom_site_disorder_assembly", VS_CIF_ASSEMBLY},
    {"_atom_site_disorder_group", VS_CIF_GROUP},
    {"_atom_site_label_alt_id", VS_CIF_GROUP},
    {"_atom_site_pdbx_pdb_model_num", VS_CIF_MODEL},
    {"_atom_site_fract_x", VS_CIF_FRACTIONAL},
    {"_atom_site_fract_y", VS_CIF_FRACTIONAL + 1},
    {"_atom_site_fract_z", VS_CIF_FRACTIONAL + 2},
    {"_atom_site_cartn_x", VS_CIF_CARTESIAN},
    {"_atom_site_cartn_y", VS_CIF_CARTESIAN + 1},
    {"_atom_site_cartn_z", VS_CIF_CARTESIAN + 2},
};

static char folded(char c) { return c == '.' ? '_' : vs_lower(c); }

/* _atom_sites_fract_tran_matrix_12, or mmCIF's _atom_sites.fract_transf_matrix[1][2]. */
static vs_cif_item transform_item(const char *tag) {
    bool to_fractional = strncmp(tag, "_atom_sites_fract_tran", 22) == 0;
    if (!to_fractional && strncmp(tag, "_atom_sites_cartn_tran", 22) != 0) return VS_CIF_UNREAD;
    int first = to_fractional ? VS_CIF_TO_FRACTIONAL : VS_CIF_TO_CARTESIAN;
    const char *row = strpbrk(tag, "123"), *column = row ? strpbrk(row + 1, "123") : NULL;
    if (!row || strpbrk(row, "su")) return VS_CIF_UNREAD; /* an uncertainty ends in _su or _esd */
    return (vs_cif_item)(column ? first + 3 * (*row - '1') + *column - '1'
                                : first + 9 + *row - '1');
}

/* QMOF names a column after the functional and the method, as in _atom_site_pbe_ddec_charge. */
static vs_cif_item charge_item(const char *tag) {
    const char *last_word = strrchr(tag, '_');
    if (strncmp(tag, "_atom_site_", 11) != 0 || strcmp(last_word, "_charge") != 0)
        return VS_CIF_UNREAD;
    return strstr(tag, "_ddec")    ? VS_CIF_DDEC_CHARGE
           : strstr(tag, "_cm5")   ? VS_CIF_CM5_CHARGE
           : strstr(tag, "_bader") ? VS_CIF_BADER_CHARGE
                                   : VS_CIF_UNREAD;
}

bool vs_cif_is_formula(vs_span tag) {
    static const char *const kinds[] = {"sum", "moiety", "structural", "analytical"};
    for (size_t i = 0; i < VS_COUNT(kinds) && vs_starts_with(tag, "_chemical_formula"); i++)
        if (vs_equals(vs_after(tag, strlen("_chemical_formula_")), kinds[i])) return true;
    return false;
}

vs_cif_item vs_cif_item_of(vs_span tag) {
    char plain[48];
    size_t length = vs_length(tag);
    if (length >= sizeof plain) return VS_CIF_UNREAD;
    for (size_t i = 0; i < length; i++) plain[i] = folded(tag.at[i]);
    plain[length] = '\0';
    for (size_t i = 0; i < VS_COUNT(known); i++)
        if (length && plain[1] == known[i].tag[1] && strcmp(plain, known[i].tag) == 0)
            return known[i].item;
    vs_cif_item charge = charge_item(plain);
    return charge ? charge : transform_item(plain);
}

int vs_cif_compare_tags(const void *span, const void *other_span) {
    const vs_span *a = span, *b = other_span;
    if (vs_length(*a) != vs_length(*b)) return vs_length(*a) < vs_length(*b) ? -1 : 1;
    for (size_t i = vs_length(*a); i--;)
        if (folded(a->at[i]) != folded(b->at[i])) return folded(a->at[i]) - folded(b->at[i]);
    return 0;
}

const char *vs_cif_tag_of(vs_cif_item item) {
    for (size_t i = 0; i < VS_COUNT(known); i++)
        if (known[i].item == item) return known[i].tag;
    return "a matrix element";
}
