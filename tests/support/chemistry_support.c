#include "support/chemistry_support.h"

const char *cube_cif(const char *operators, const char *rows) {
    const char *cif =
        text("data_cube\n_cell_length_a 20\n_cell_length_b 20\n_cell_length_c 20\n"
             "_cell_angle_alpha 90\n_cell_angle_beta 90\n_cell_angle_gamma 90\n"
             "loop_\n_symmetry_equiv_pos_as_xyz\nx,y,z\n%s\nloop_\n_atom_site_label\n"
             "_atom_site_type_symbol\n_atom_site_fract_x\n_atom_site_fract_y\n_atom_site_fract_z\n"
             "_atom_site_occupancy\n_atom_site_disorder_assembly\n_atom_site_disorder_group\n",
             operators);
    for (const char *row = rows; *row; row += strcspn(row, "\n") + 1) {
        char label[16], occupancy[16] = "1", assembly[8] = ".", group[8] = ".", numbers[3][16];
        cr_assert_geq(sscanf(text("%.*s", (int)strcspn(row, "\n"), row),
                             "%15s %15s %15s %15s %15s %7s %7s", label, numbers[0], numbers[1],
                             numbers[2], occupancy, assembly, group),
                      4);
        cif = text("%s%s %.*s", cif, label, 1 + (label[1] >= 'a' && label[1] <= 'z'), label);
        for (int k = 0; k < 3; k++) cif = text("%s %.7f", cif, strtod(numbers[k], NULL) / 20);
        cif = text("%s %s %s %s\n", cif, occupancy, assembly, group);
    }
    return cif;
}

const char *scaffold(void) {
    const char *rows = "B0 0 0 0\n";
    for (int i = 1; i < 12; i++) {
        const double at = 20.0 * i / 12;
        rows = text("%sB1 %.5f 0 0\nB2 0 %.5f 0\nB3 0 0 %.5f\n", rows, at, at, at);
    }
    return rows;
}

const vs_structure *prepared(const char *cif, vs_disorder disorder, vs_solvent solvent) {
    static vs_structure *kept[256];
    static size_t count;
    cr_assert_lt(count, VS_COUNT(kept));
    vs_read_options options = VS_READ_OPTIONS_INIT;
    options.disorder = disorder;
    options.solvent = solvent;
    MUST(vs_structure_read_text("cube.cif", cif, strlen(cif), &options, &kept[count], &err));
    return kept[count++];
}

const char *warning_of(const vs_structure *structure, const char *code) {
    for (size_t i = 0; i < structure->info.warning_count; i++)
        if (strcmp(structure->info.warning_codes[i], code) == 0) return structure->info.warnings[i];
    return NULL;
}
