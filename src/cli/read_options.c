#include <string.h>

#include "cli.h"

static bool take_format(void *format, const char *value) {
    char name[32];
    snprintf(name, sizeof name, ".%s", value);
    return cli_take_text(format, value) && !strpbrk(value, "./") && vs_is_structure_path(name);
}

static bool take_occupancy(void *occupancy, const char *value) {
    return cli_number(value, occupancy) && *(double *)occupancy >= 0 && *(double *)occupancy <= 1;
}

#define AT(field) offsetof(vs_read_options, field)

const cli_option cli_read_options[] = {
    {"format", "NAME", "cif, cssr, v1, cuc, xyz, pdb or poscar (by the file's name)",
     "cif, cssr, v1, cuc, xyz, pdb or poscar", take_format, AT(format)},
    {"min-occupancy", "X", "Drop sites that are less occupied than this (0)",
     "a number from 0 to 1, such as 0.5", take_occupancy, AT(min_occupancy)},
    {0},
};

const cli_option cli_frame_options[] = {
    {"frame", "N", "Which CIF block, XYZ frame or PDB model to read (1)",
     "a whole number from 1 up", cli_take_count, AT(frame)},
    {0},
};
