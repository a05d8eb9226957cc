/* Growing arrays. A zeroed list is empty; release one with free(list.at). */
#ifndef VS_BASE_LIST_H
#define VS_BASE_LIST_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/huge_pages.h"

#define VS_LIST(type)                                                                              \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t count, capacity;                                                                    \
    }

#define VS_COUNT(array) (sizeof(array) / sizeof *(array))
#define VS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define VS_MAX(a, b) ((a) > (b) ? (a) : (b))
#define VS_COMPARE(a, b) (((a) > (b)) - ((a) < (b))) /* -1, 0 or 1, as qsort() wants */

static inline void *vs_zeroed(size_t count, size_t size) {
    void *block = calloc(count, size);
    vs_on_huge_pages(block, count * size);
    return block;
}

/* Zeroed, and NULL only when memory has run out, even for a count of 0. */
#define vs_new_array(type, count) ((type *)vs_zeroed((size_t)(count) + 1, sizeof(type)))

static inline size_t vs_ceil_div(size_t a, size_t b) { return (a + b - 1) / b; }

static inline bool vs_list_grow(void *address_of_at, size_t *capacity, size_t needed,
                                size_t item_size) {
    size_t larger = VS_MAX(needed, VS_MAX(2 * *capacity, 16));
    void *at;
    memcpy(&at, address_of_at, sizeof at);
    if (!(at = reallocarray(at, larger, item_size))) return false;
    if (!*capacity) vs_on_huge_pages(at, larger * item_size);
    memcpy(address_of_at, &at, sizeof at);
    *capacity = larger;
    return true;
}

/* These three are false when memory has run out, and then leave the list as it was. */
#define vs_list_reserve(list, needed)                                                              \
    ((needed) <= (list)->capacity ||                                                               \
     vs_list_grow(&(list)->at, &(list)->capacity, needed, sizeof *(list)->at))
#define vs_list_push(list, ...)                                                                    \
    (vs_list_reserve(list, (list)->count + 1) &&                                                   \
     ((list)->at[(list)->count] = (__VA_ARGS__), ++(list)->count))
#define vs_list_extend(list, more)                                                                 \
    (!(more)->count ||                                                                             \
     (vs_list_reserve(list, (list)->count + (more)->count) &&                                      \
      (memcpy((list)->at + (list)->count, (more)->at, (more)->count * sizeof *(list)->at),         \
       (list)->count += (more)->count)))

#define vs_list_sort(list, compare)                                                                \
    ((list)->count ? qsort((list)->at, (list)->count, sizeof *(list)->at, compare) : (void)0)

#endif
