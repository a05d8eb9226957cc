#include "test_read_support.h"

static const char *const formats[] = {"cif", "cssr", "v1", "XYZ"};

Test(write_structure, what_is_written_reads_back_with_its_charges) {
    const vs_structure *source = read_sample("cols_charge_reordered.cif");
    cr_assert(source->has_charges);
    for (size_t i = 0; i < VS_COUNT(formats); i++) {
        const char *path = scratch_path(text("copy.%s", formats[i]));
        cr_assert_eq(shell("voidscope info %s --write %s", source->path, path).exit_code, 0);
        const vs_structure *copy = read_file(path, 0);
        expect_read(copy, source->formula, NULL);
        expect_same_atoms(copy, source, 1e-7);
        for (size_t n = 0; n < copy->atoms.count && strcmp(formats[i], "v1") != 0; n++)
            cr_expect_eq(copy->atoms.at[n].charge, source->atoms.at[n].charge);
    }
}

Test(write_structure, a_name_stays_a_name) {
    const char *name = "x\" Lattice=\"1\n1 O 0.5 0.5 0.5\n_cell_length_a 3 #é";
    vs_structure *source;
    MUST(vs_structure_new(name, (double[]){5, 6, 7, 80, 85, 100}, 1, (const char *[]){"Ar"},
                          (double[]){0.1, 0.2, 0.3}, &source, &err));
    for (size_t i = 0; i < VS_COUNT(formats); i++) {
        const char *path = scratch_path("no extension");
        MUST(vs_structure_write(source, path, formats[i], &err));
        const vs_structure *copy = read_text(text("x.%s", formats[i]), contents_of(path));
        expect_read(copy, "Ar1", NULL);
        expect_same_atoms(copy, source, 1e-7);
    }
    vs_structure_free(source);
}

Test(write_structure, the_input_and_other_formats_are_refused) {
    const char *original = contents_of("structures/EDI.cif"),
               *path = scratch_file("EDI.cif", original);
    const vs_structure *source = read_file(path, 0);
    MUST_FAIL(vs_structure_write(source, path, NULL, &err), VS_ERR_OUTPUT, "is an input");
    cr_expect_str_eq(contents_of(path), original);
    const char *const others[] = {"x.pdb", "x.cif.gz", "x"};
    for (size_t i = 0; i < VS_COUNT(others); i++) {
        MUST_FAIL(vs_structure_write(source, scratch_path(others[i]), NULL, &err), VS_ERR_ARGUMENT,
                  "can be written as");
        cr_expect_null(contents_of(scratch_path(others[i])));
    }
}
