#include <math.h>

#include "base/sort.h"
#include "support/support.h"

typedef struct {
    double number;
    size_t place;
} item;

Test(sort, numbers_of_any_sign_and_size_ascend_and_ties_keep_their_order) {
    enum { MOST = 3000 };
    static item items[MOST];
    static uint64_t keys[MOST];
    uint64_t random = 1;
    for (size_t count = 0; count < MOST; count = 3 * count + 1) {
        for (size_t i = 0; i < count; i++) {
            const double number = ldexp(next_random(&random) - 0.5, (int)(i % 60) - 30);
            const double before = i ? items[i - 1].number : INFINITY;
            items[i] = (item){i % 4 == 0 ? before : i % 4 == 1 ? nextafter(before, 0) : number, i};
            keys[i] = vs_key_of(items[i].number);
        }
        cr_assert(vs_sort_by_keys(items, count, sizeof *items, keys));
        for (const item *at = items + 1; at < items + count; at++)
            cr_assert(at[-1].number < at->number ||
                      (at[-1].number == at->number && at[-1].place < at->place));
    }
}
