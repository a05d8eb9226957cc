/* The CIF items that are read, and the tags that name them. */
#ifndef VS_IO_CIF_TAGS_H
#define VS_IO_CIF_TAGS_H

#include "io/scan.h"

typedef enum {
    VS_CIF_UNREAD,
    VS_CIF_CELL, /* six */
    VS_CIF_OPERATOR = VS_CIF_CELL + 6,
    VS_CIF_HALL,
    VS_CIF_OLD_HALL,
    VS_CIF_SYMBOL,
    VS_CIF_OLD_SYMBOL,
    VS_CIF_REFERENCE_SYMBOL,
    VS_CIF_NUMBER,
    VS_CIF_OLD_NUMBER,
    VS_CIF_CHOICE,
    VS_CIF_OTHER_SYMMETRY, /* of superspace, or magnetic */
    VS_CIF_CARTESIAN_AXES,
    VS_CIF_COPY_CODE,     /* says whether the atoms of a non-crystallographic copy are listed */
    VS_CIF_TO_FRACTIONAL, /* three rows, and then a vector */
    VS_CIF_TO_CARTESIAN = VS_CIF_TO_FRACTIONAL + 12, /* likewise */
    VS_CIF_LABEL = VS_CIF_TO_CARTESIAN + 12,         /* this and the rest are an atom's */
    VS_CIF_TYPE,
    VS_CIF_OCCUPANCY,
    VS_CIF_CHARGE, /* this and the next three are in order of trust */
    VS_CIF_DDEC_CHARGE,
    VS_CIF_CM5_CHARGE,
    VS_CIF_BADER_CHARGE,
    VS_CIF_LISTED_TYPE, /* in the loop of atom types */
    VS_CIF_CALC_FLAG,
    VS_CIF_ASSEMBLY,
    VS_CIF_GROUP,
    VS_CIF_MODEL,
    VS_CIF_FRACTIONAL,                        /* three */
    VS_CIF_CARTESIAN = VS_CIF_FRACTIONAL + 3, /* three */
    VS_CIF_ITEMS = VS_CIF_CARTESIAN + 3
} vs_cif_item;

/* Tags match in any letter case, and with a dot for an underscore. */
vs_cif_item vs_cif_item_of(vs_span tag);
bool vs_cif_is_formula(vs_span tag);
int vs_cif_compare_tags(const void *span, const void *other_span);
/* The usual tag of a cell parameter or a coordinate. */
const char *vs_cif_tag_of(vs_cif_item item);

#endif
