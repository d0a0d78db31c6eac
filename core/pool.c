#include "core/pool.h"

#include <stdlib.h>
#include <string.h>

#include "core/text.h"

struct spar_pool_block {
    struct spar_pool_block *next;
    max_align_t payload[];
};

void *spar_pool_alloc(spar_pool *pool, size_t count, size_t size) {
    if (size && count > (SIZE_MAX / 2) / size) {
        return NULL;
    }
    struct spar_pool_block *block = calloc(1, sizeof *block + count * size);
    if (!block) {
        return NULL;
    }
    block->next = pool->blocks;
    pool->blocks = block;
    return block->payload;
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
        struct spar_pool_block *next = pool->blocks->next;
        free(pool->blocks);
        pool->blocks = next;
    }
}

void *spar_alloc_apart(size_t size) {
    /* Processors fetch cache lines in pairs. */
    enum { LINE_PAIR = 128 };
    size_t rounded = (size / LINE_PAIR + 1) * LINE_PAIR;
    void *memory = aligned_alloc(LINE_PAIR, rounded);
    return memory ? memset(memory, 0, rounded) : NULL;
}
