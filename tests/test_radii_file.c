#include "crystal/radii.h"
#include "test_read_support.h"

static double radius_in(const char *contents, const char *symbol) {
    vs_radii *radii;
    MUST(vs_radii_load(scratch_file("x.rad", contents), &radii, &err));
    double radius = radii->of[vs_element_number(symbol)];
    vs_radii_free(radii);
    return radius;
}

Test(radii_file, lines_as_people_type_them) {
    const char *typed = sample_text("typed.rad");
    const char *const forms[] = {typed, text("\xef\xbb\xbf%s", replaced(typed, "\n", "\r\n\r\n"))};
    for (size_t i = 0; i < VS_COUNT(forms); i++) {
        cr_expect_eq(radius_in(forms[i], "O"), 1.35);
        cr_expect_eq(radius_in(forms[i], "Si"), 2.1);
        cr_expect_eq(radius_in(forms[i], "Zn"), 1.39);
        cr_expect_eq(radius_in(forms[i], "H"), 1.09);
        cr_expect(isnan(radius_in(forms[i], "C")));
    }
    cr_expect_eq(radius_in("D 1.2 Å // heavy", "H"), 1.2);
    cr_expect_eq(radius_in("O 0\nO 0.0", "O"), 0);
}

Test(radii_file, a_wrong_line_is_named) {
    const char *const wrong[][2] = {{"O 1.35\nQz 1", "x.rad: line 2: 'Qz' is no element's symbol"},
                                    {"O 1,35", "write decimals with a point"},
                                    {"O 1.35 Si 2.1", "more than an element"},
                                    {"O\nSi 2", "line 1: the radius is missing"},
                                    {"O nan", "not a number"},
                                    {"O -1", "must be from 0 to 20"},
                                    {"O 135", "must be from 0 to 20"},
                                    {"O 1.35\no 1.52", "1.35 on line 1"},
                                    {"# nothing", "there is no line"}};
    vs_radii *radii;
    for (size_t i = 0; i < VS_COUNT(wrong); i++)
        MUST_FAIL(vs_radii_load(scratch_file("x.rad", wrong[i][0]), &radii, &err), VS_ERR_INPUT,
                  wrong[i][1]);
    MUST_FAIL(vs_radii_load("bondi", &radii, &err), VS_ERR_INPUT, "radii are ccdc, uff or a file");
}

Test(radii_file, an_element_without_a_radius_is_named) {
    outcome run = shell("voidscope analyze structures/EDI.cif --device host --radii %s",
                        scratch_file("x.rad", "O 1.35"));
    cr_expect(run.exit_code == 1 && strstr(run.err, "Si has no radius"), "%s", run.err);
}

Test(radii_file, a_table_can_be_made_in_memory) {
    vs_radii *radii;
    const char *const elements[] = {"o", "Qz"};
    const double values[] = {1.35, 21};
    MUST(vs_radii_new(1, elements, values, NAN, &radii, &err));
    cr_expect(radii->of[8] == 1.35 && isnan(radii->of[14]));
    vs_radii_free(radii);
    MUST_FAIL(vs_radii_new(2, elements, values, 0, &radii, &err), VS_ERR_ARGUMENT, "'Qz'");
    MUST_FAIL(vs_radii_new(1, elements, values + 1, 0, &radii, &err), VS_ERR_ARGUMENT, "o is 21");
    MUST_FAIL(vs_radii_new(0, NULL, NULL, -1, &radii, &err), VS_ERR_ARGUMENT, "other elements");
}
