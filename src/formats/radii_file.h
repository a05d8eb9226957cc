/* Radii from `element radius` lines, and masses in the same way. */
#ifndef VS_FORMATS_RADII_FILE_H
#define VS_FORMATS_RADII_FILE_H

#include "crystal/radii.h"
#include "formats/scan.h"

vs_status vs_read_radii(vs_span text, double of[VS_ELEMENT_COUNT], vs_error *err);

#endif
