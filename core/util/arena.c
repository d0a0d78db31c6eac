#include "core/util/arena.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/hash.h"
#include "core/util/platform.h"
#include "core/util/text.h"

enum { SMALLEST_MAPPING = 16 << 10 };

/* The address sanitizer has to be told of gaps in our own pages. They come from its heap, since it
 * neither misses a mapping that leaks nor follows the pointers in one. */
#ifdef SPAR_SANITIZED
#include <sanitizer/asan_interface.h>
enum { GAP_BYTES = 32 };

static void *new_pages(size_t size) {
    void *pages = aligned_alloc(SMALLEST_MAPPING, size);
    return pages ? memset(pages, 0, size) : NULL;
}

static void free_pages(void *pages, size_t size) {
    spar_pages_protect(pages, size, false);
    free(pages);
}
#else
#define ASAN_POISON_MEMORY_REGION(start, size)
#define ASAN_UNPOISON_MEMORY_REGION(start, size)
#define new_pages spar_pages_new
#define free_pages spar_pages_free
enum { GAP_BYTES = 0 };
#endif

typedef struct spar_arena_block {
    struct spar_arena_block *next;
    size_t size; /* Both include this head. */
    size_t used;
    max_align_t payload[];
} block;

static size_t round_up(size_t size, size_t unit) {
    return (size + unit - 1) / unit * unit;
}

static void *take_from_heap(spar_arena *arena, size_t size) {
    block *fresh = calloc(1, sizeof *fresh + size);
    if (!fresh) {
        return NULL;
    }
    *fresh = (block){arena->blocks, sizeof *fresh + size};
    arena->blocks = fresh;
    return fresh->payload;
}

static void *take_from_pages(spar_arena *arena, size_t size) {
    size_t room = round_up(size, _Alignof(max_align_t)) + GAP_BYTES;
    if (!arena->blocks || arena->blocks->used + room >= arena->blocks->size) {
        size_t mapped = round_up(sizeof(block) + room, SMALLEST_MAPPING);
        block *fresh = new_pages(mapped);
        if (!fresh) {
            return NULL;
        }
        *fresh = (block){arena->blocks, mapped, sizeof *fresh};
        ASAN_POISON_MEMORY_REGION(fresh->payload, mapped - sizeof *fresh);
        arena->blocks = fresh;
    }
    char *start = (char *)arena->blocks + arena->blocks->used;
    arena->blocks->used += room;
    ASAN_UNPOISON_MEMORY_REGION(start, size);
    return start;
}

void *spar_arena_alloc(spar_arena *arena, size_t count, size_t size) {
    if (size && count > (SIZE_MAX / 2) / size) {
        return NULL;
    }
    if (arena->has_own_pages) {
        return take_from_pages(arena, count * size);
    }
    return take_from_heap(arena, count * size);
}

char *spar_arena_copy(spar_arena *arena, const char *string) {
    size_t size = strlen(string) + 1;
    char *copy = spar_arena_alloc(arena, size, 1);
    return copy ? memcpy(copy, string, size) : NULL;
}

char *spar_arena_format(spar_arena *arena, const char *format, va_list arguments) {
    spar_auto_text text = {0};
    spar_text_add_list(&text, format, arguments);
    return text.failed ? NULL : spar_arena_copy(arena, spar_text_string(&text));
}

void spar_arena_free(spar_arena *arena) {
    while (arena->blocks) {
        block *first = arena->blocks;
        arena->blocks = first->next;
        if (arena->has_own_pages) {
            free_pages(first, first->size);
        } else {
            free(first);
        }
    }
}

void spar_arena_protect(const spar_arena *arena, bool is_read_only) {
    assert(arena->has_own_pages);
    for (block *at = arena->blocks; at; at = at->next) {
        spar_pages_protect(at, at->size, is_read_only);
    }
}

bool spar_arena_holds(const spar_arena *arena, const void *address) {
    for (const block *at = arena->blocks; at; at = at->next) {
        if ((uintptr_t)address - (uintptr_t)at < at->size) {
            return true;
        }
    }
    return false;
}

uint64_t spar_arena_hash(const spar_arena *arena) {
    assert(!arena->has_own_pages);
    uint64_t hash = 0;
    for (const block *at = arena->blocks; at; at = at->next) {
        hash = spar_hash(at->payload, at->size - sizeof *at, hash);
    }
    return hash;
}

void *spar_alloc_apart(size_t size) {
    /* Processors fetch cache lines in pairs. */
    enum { LINE_PAIR = 128 };
    size_t rounded = (size / LINE_PAIR + 1) * LINE_PAIR;
    void *memory = spar_alloc_lines(LINE_PAIR, rounded);
    return memory ? memset(memory, 0, rounded) : NULL;
}
