/* Our model in the terms of a Monte Carlo code: named types of atom, and the pairs of them that do
 * not follow the Lorentz-Berthelot rule. The names are made anew, since each code matches them in
 * its own way, and so no text of the user's reaches a keyword's place. */
#ifndef VS_OUTPUT_RASPA_MODEL_H
#define VS_OUTPUT_RASPA_MODEL_H

#include "api/result.h"
#include "chemistry/model_selection.h"
#include "model/gas_phase.h"
#include "model/pair_rules.h"

typedef struct {
    char name[VS_NAME_SIZE];
    char source[VS_NAME_SIZE]; /* its type in the force field */
    int element;               /* 0 for a bare charge */
    int gas;                   /* -1 in the framework */
    double mass, charge;
    vs_lj_params well;
} vs_raspa_type;

typedef struct {
    size_t first, second;
    vs_pair_rule rule;
    bool has_own_well, has_own_truncation;
} vs_raspa_pair;

typedef struct {
    char name[16];
    size_t order[VS_MAX_SITES]; /* of its sites; the codes insert a molecule by the first */
    size_t types[VS_MAX_SITES]; /* in that order */
    vs_spheres spheres;         /* along the written cell's axes */
} vs_raspa_guest;

typedef struct {
    const vs_structure *structure;
    const vs_options *options;
    vs_model_selection selections[VS_MAX_GASES];
    vs_result *analyses[VS_MAX_GASES];
    vs_mixture_of_gases gases;
    bool blocks_pockets;

    /* Made from those by vs_raspa_model_finish(). */
    vs_raspa_guest guests[VS_MAX_GASES];
    VS_LIST(vs_raspa_type) types;
    VS_LIST(vs_raspa_pair) pairs; /* all that a guest takes part in */
    uint32_t *type_of_atom;
    const double *charges; /* of the framework; NULL for none */
    bool has_charged_guest, is_quantum, has_pair_truncation;
    vs_pair_rule general;
    double cutoff, void_fraction;
    int unit_cells[3];
} vs_raspa_model;

/* Release with vs_raspa_model_free(), after a failure too. */
vs_status vs_raspa_model_finish(vs_raspa_model *model, vs_error *err);
void vs_raspa_model_free(vs_raspa_model *model);

/* A folder's files. A pressure of 0 stands for Widom insertion. */
typedef struct {
    char name[40];
    vs_text text;
} vs_named_text;

typedef struct {
    size_t count;
    vs_named_text at[8 + 2 * VS_MAX_GASES];
} vs_folder_texts;

/* Begins another file. */
vs_text *vs_add_file(vs_folder_texts *files, const char *stem, const char *extension);

void vs_raspa_framework_text(const vs_raspa_model *model, vs_text *text);
void vs_raspa2_texts(const vs_raspa_model *model, double pressure, vs_folder_texts *files);
void vs_graspa_texts(const vs_raspa_model *model, double pressure, vs_folder_texts *files);
void vs_raspa3_texts(const vs_raspa_model *model, double pressure, vs_folder_texts *files);

double vs_fugacity_coefficient(const vs_raspa_model *model, size_t gas, double pressure);

#define VS_RASPA_CYCLES 10000
#define VS_RASPA_FIRST_CYCLES 5000 /* of a grand-canonical run, before it counts */

#endif
