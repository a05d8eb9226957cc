/* Large blocks of memory. */
#ifndef VS_BASE_HUGE_PAGES_H
#define VS_BASE_HUGE_PAGES_H

#include <stddef.h>

/* Asks for huge pages under a large block that is yet to be touched, since faulting in its small
 * ones would take longer than most passes over it. Accepts NULL. */
void vs_on_huge_pages(void *block, size_t bytes);
/* Such a block, aligned for any vector and to a page. Release with free(). */
void *vs_aligned_block(size_t bytes);

#endif
