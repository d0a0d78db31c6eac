/* XXH3, whose output is stable from xxHash 0.8. */
#ifndef SPAR_CORE_HASH_H
#define SPAR_CORE_HASH_H

#include "spar/base.h"

uint64_t spar_hash(const void *bytes, size_t count, uint64_t seed);

/* "h" and 16 hex digits. Without the letter, pandas and R would read some hashes as numbers. */
typedef struct spar_hash_text {
    char text[18];
} spar_hash_text;

spar_hash_text spar_hash_format(uint64_t hash);

/* The hash of bytes that arrive in pieces. */
typedef struct spar_hasher spar_hasher;
spar_hasher *spar_hasher_new(void);
void spar_hasher_add(spar_hasher *hasher, const void *bytes, size_t count);
uint64_t spar_hasher_value(const spar_hasher *hasher);
void spar_hasher_free(spar_hasher *hasher);

bool spar_hash_file(const char *path, uint64_t *hash, spar_error *error);

#endif
