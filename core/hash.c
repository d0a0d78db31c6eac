#include "core/hash.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Compiled in, so that a host that embeds the core has one library less to ship. The analyser sees
 * only the declarations, as it cannot follow the library's own assumptions. */
#ifdef __clang_analyzer__
#define XXH_STATIC_LINKING_ONLY
#else
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

#include "core/error.h"

uint64_t spar_hash(const void *bytes, size_t count, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes, count, seed);
}

spar_hash_text spar_hash_format(uint64_t hash) {
    spar_hash_text out = {"h"};
    for (int i = 16; i > 0; i--, hash >>= 4) {
        out.text[i] = "0123456789abcdef"[hash & 15];
    }
    return out;
}

spar_hasher *spar_hasher_new(void) {
    XXH3_state_t *state = XXH3_createState();
    if (state) {
        XXH3_64bits_reset(state);
    }
    return (spar_hasher *)state;
}

void spar_hasher_add(spar_hasher *hasher, const void *bytes, size_t count) {
    XXH3_64bits_update((XXH3_state_t *)hasher, bytes, count);
}

uint64_t spar_hasher_value(const spar_hasher *hasher) {
    return XXH3_64bits_digest((const XXH3_state_t *)hasher);
}

void spar_hasher_free(spar_hasher *hasher) {
    if (hasher) {
        XXH3_freeState((XXH3_state_t *)hasher);
    }
}

bool spar_hash_file(const char *path, uint64_t *hash, spar_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return SPAR_FAIL(error, "%s: %s", path, strerror(errno));
    }
    XXH3_state_t state;
    XXH3_64bits_reset(&state);
    char block[16384];
    for (size_t count = 1; count > 0;) {
        count = fread(block, 1, sizeof block, file);
        XXH3_64bits_update(&state, block, count);
    }
    bool ok = !ferror(file) || SPAR_FAIL(error, "%s: %s", path, strerror(errno));
    fclose(file);
    *hash = XXH3_64bits_digest(&state);
    return ok;
}
