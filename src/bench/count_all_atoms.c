#define CULLED 0
#define COUNTER vs_count_all_atoms
#include "bench/counting_kernel.h"
