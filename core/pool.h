/* Memory that is freed all at once, with the object that owns the pool. */
#ifndef SPAR_CORE_POOL_H
#define SPAR_CORE_POOL_H

#include <stdarg.h>

#include "spar/base.h"

typedef struct spar_pool {
    struct spar_pool_block *blocks;
    bool has_own_pages; /* Set it before the first allocation, to be able to protect the pool. */
} spar_pool;

/* Zeroed, or NULL. */
void *spar_pool_alloc(spar_pool *pool, size_t count, size_t size);
char *spar_pool_copy(spar_pool *pool, const char *string);
char *spar_pool_format(spar_pool *pool, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
void spar_pool_free(spar_pool *pool);

/* Makes a pool with its own pages read-only, so that a write to it crashes, or writable again. */
void spar_pool_protect(const spar_pool *pool, bool is_read_only);
bool spar_pool_holds(const spar_pool *pool, const void *address);

/* A hash of all its content, for a pool without pages of its own. */
uint64_t spar_pool_hash(const spar_pool *pool);

/* Zeroed memory for free() that shares no cache line with any other, so that threads which each
 * write their own do not slow each other. */
void *spar_alloc_apart(size_t size);

#endif
