/* The marks by which an earlier output is known; see vs_check_output_kind(). */
#ifndef VS_IO_OUTPUT_KIND_H
#define VS_IO_OUTPUT_KIND_H

#define VS_AIF_OPENING "data_voidscope_isotherm\n"
#define VS_BENCH_FORMAT "voidscope-bench"

#endif
