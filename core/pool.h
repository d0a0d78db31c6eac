/* Memory that is freed all at once, with the object that owns the pool. */
#ifndef SPAR_CORE_POOL_H
#define SPAR_CORE_POOL_H

#include <stdarg.h>

#include "spar/base.h"

typedef struct spar_pool {
    struct spar_pool_block *blocks;
} spar_pool;

/* Zeroed, or NULL. */
void *spar_pool_alloc(spar_pool *pool, size_t count, size_t size);
char *spar_pool_copy(spar_pool *pool, const char *string);
char *spar_pool_format(spar_pool *pool, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
void spar_pool_free(spar_pool *pool);

/* Zeroed memory for free() that shares no cache line with any other, so that threads which each
 * write their own do not slow each other. */
void *spar_alloc_apart(size_t size);

#endif
