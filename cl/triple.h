/* A vector of three floats, laid out alike on the host and on every device. */
#ifndef VS_CL_TRIPLE_H
#define VS_CL_TRIPLE_H

typedef struct {
    float x, y, z;
} triple;

#endif
