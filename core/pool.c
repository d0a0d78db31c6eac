#include "core/pool.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "core/hash.h"
#include "core/text.h"

/* The address sanitizer guards what malloc gives, but has to be told of gaps in our own pages. */
#ifdef SPAR_SANITIZED
#include <sanitizer/asan_interface.h>
enum { GAP_BYTES = 32 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size)
#define ASAN_UNPOISON_MEMORY_REGION(start, size)
enum { GAP_BYTES = 0 };
#endif

enum { SMALLEST_MAPPING = 16 << 10 };

typedef struct spar_pool_block {
    struct spar_pool_block *next;
    size_t size; /* Both include this head. */
    size_t used;
    max_align_t payload[];
} block;

static size_t round_up(size_t size, size_t unit) {
    return (size + unit - 1) / unit * unit;
}

static void *take_from_heap(spar_pool *pool, size_t size) {
    block *fresh = calloc(1, sizeof *fresh + size);
    if (!fresh) {
        return NULL;
    }
    *fresh = (block){pool->blocks, sizeof *fresh + size};
    pool->blocks = fresh;
    return fresh->payload;
}

static void *take_from_pages(spar_pool *pool, size_t size) {
    size_t room = round_up(size, _Alignof(max_align_t)) + GAP_BYTES;
    if (!pool->blocks || pool->blocks->used + room >= pool->blocks->size) {
        size_t mapped = round_up(sizeof(block) + room, SMALLEST_MAPPING);
        block *fresh =
            mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if ((intptr_t)fresh == -1) {
            return NULL;
        }
        *fresh = (block){pool->blocks, mapped, sizeof *fresh};
        ASAN_POISON_MEMORY_REGION(fresh->payload, mapped - sizeof *fresh);
        pool->blocks = fresh;
    }
    char *start = (char *)pool->blocks + pool->blocks->used;
    pool->blocks->used += room;
    ASAN_UNPOISON_MEMORY_REGION(start, size);
    return start;
}

void *spar_pool_alloc(spar_pool *pool, size_t count, size_t size) {
    if (size && count > (SIZE_MAX / 2) / size) {
        return NULL;
    }
    if (pool->has_own_pages) {
        return take_from_pages(pool, count * size);
    }
    return take_from_heap(pool, count * size);
}

char *spar_pool_copy(spar_pool *pool, const char *string) {
    size_t size = strlen(string) + 1;
    char *copy = spar_pool_alloc(pool, size, 1);
    return copy ? memcpy(copy, string, size) : NULL;
}

char *spar_pool_format(spar_pool *pool, const char *format, va_list arguments) {
    spar_text text = {0};
    spar_text_add_list(&text, format, arguments);
    char *copy = text.failed ? NULL : spar_pool_copy(pool, spar_text_string(&text));
    spar_text_free(&text);
    return copy;
}

void spar_pool_free(spar_pool *pool) {
    while (pool->blocks) {
        block *first = pool->blocks;
        pool->blocks = first->next;
        if (pool->has_own_pages) {
            ASAN_UNPOISON_MEMORY_REGION(first, first->size);
            munmap(first, first->size);
        } else {
            free(first);
        }
    }
}

void spar_pool_protect(const spar_pool *pool, bool is_read_only) {
    assert(pool->has_own_pages);
    for (block *at = pool->blocks; at; at = at->next) {
        mprotect(at, at->size, is_read_only ? PROT_READ : PROT_READ | PROT_WRITE);
    }
}

bool spar_pool_holds(const spar_pool *pool, const void *address) {
    for (const block *at = pool->blocks; at; at = at->next) {
        if ((uintptr_t)address - (uintptr_t)at < at->size) {
            return true;
        }
    }
    return false;
}

uint64_t spar_pool_hash(const spar_pool *pool) {
    assert(!pool->has_own_pages);
    uint64_t hash = 0;
    for (const block *at = pool->blocks; at; at = at->next) {
        hash = spar_hash(at->payload, at->size - sizeof *at, hash);
    }
    return hash;
}

void *spar_alloc_apart(size_t size) {
    /* Processors fetch cache lines in pairs. */
    enum { LINE_PAIR = 128 };
    size_t rounded = (size / LINE_PAIR + 1) * LINE_PAIR;
    void *memory = aligned_alloc(LINE_PAIR, rounded);
    return memory ? memset(memory, 0, rounded) : NULL;
}
