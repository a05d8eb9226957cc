/* The periodic table, by atomic number. Implemented over gemmi's. */
#ifndef VS_MODEL_ELEMENTS_H
#define VS_MODEL_ELEMENTS_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define VS_ELEMENT_COUNT 119 /* 0 stands for none */

enum {
    VS_HYDROGEN = 1,
    VS_BERYLLIUM = 4,
    VS_BORON = 5,
    VS_CARBON = 6,
    VS_NITROGEN = 7,
    VS_OXYGEN = 8,
    VS_FLUORINE = 9,
    VS_SILICON = 14,
    VS_PHOSPHORUS = 15,
    VS_SULFUR = 16,
    VS_TUNGSTEN = 74,
    VS_LAST_ACTINIDE = 103 /* no crystal holds a heavier element */
};

/* For a bare symbol in any letter case, or 0. D counts as H. */
int vs_element_number(const char *symbol);
const char *vs_element_symbol(int number);
double vs_element_mass(int number);            /* g/mol */
double vs_element_covalent_radius(int number); /* Å */
bool vs_element_is_metal(int number);

static inline bool vs_element_is_halogen(int number) {
    return number == VS_FLUORINE || number == 17 || number == 35 || number == 53;
}

static inline bool vs_element_is_alkali(int number) {
    return number == 3 || number == 11 || number == 19 || number == 37 || number == 55;
}

/* `symbols` has a space on both sides of each, as in " Li Na K ". */
static inline bool vs_element_is_among(int number, const char *symbols) {
    char word[8];
    snprintf(word, sizeof word, " %s ", vs_element_symbol(number));
    return strstr(symbols, word) != NULL;
}

/* Whether it can stand at the centre of one of a zeolite's tetrahedra, which is called a T site. */
static inline bool vs_element_suits_t_site(int number) {
    return vs_element_is_among(number, " Be B Mg Al Si P Ti V Cr Mn Fe Co Ni Zn Ga Ge As Zr Sn ");
}

#ifdef __cplusplus
}
#endif
#endif
