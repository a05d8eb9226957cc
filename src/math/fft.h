/* The fast Fourier transform, along one axis of a grid at a time. */
#ifndef VS_MATH_FFT_H
#define VS_MATH_FFT_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Transforms the lines from `first` up to `end`, in place and unscaled. The numbers are complex,
 * with the first axis fastest. Along the other two axes, only the lines that cross the first before
 * `width` are numbered, and so transformed. False without memory. */
bool vs_transform_lines(double *values, const int shape[3], int axis, int width, size_t first,
                        size_t end, bool forward);

#ifdef __cplusplus
}
#endif
#endif
