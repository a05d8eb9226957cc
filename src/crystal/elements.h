/* The periodic table, by atomic number. Implemented over gemmi's. */
#ifndef VS_CRYSTAL_ELEMENTS_H
#define VS_CRYSTAL_ELEMENTS_H

#ifdef __cplusplus
extern "C" {
#endif

#define VS_ELEMENT_COUNT 119 /* 0 stands for none */

/* For a bare symbol in any letter case, or 0. D counts as H. */
int vs_element_number(const char *symbol);
const char *vs_element_symbol(int number);
double vs_element_mass(int number);            /* g/mol */
double vs_element_covalent_radius(int number); /* Å */

#ifdef __cplusplus
}
#endif
#endif
