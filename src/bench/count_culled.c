#define CULLED 1
#define COUNTER vs_count_culled
#include "bench/counting_kernel.h"
