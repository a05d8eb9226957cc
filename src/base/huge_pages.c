#include "base/huge_pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/linux.h"

#define HUGE_PAGE (2u << 20)

void vs_on_huge_pages(void *block, size_t bytes) {
    size_t before = -(uintptr_t)block % HUGE_PAGE;
    if (block && bytes >= before + HUGE_PAGE)
        vs_advise_huge_pages((char *)block + before, (bytes - before) / HUGE_PAGE * HUGE_PAGE);
}

void *vs_aligned_block(size_t bytes) {
    void *block;
    size_t alignment = bytes < HUGE_PAGE ? (size_t)sysconf(_SC_PAGESIZE) : HUGE_PAGE;
    if (posix_memalign(&block, alignment, bytes)) return NULL;
    vs_on_huge_pages(block, bytes);
    return block;
}
