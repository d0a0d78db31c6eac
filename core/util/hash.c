#include "core/util/hash.h"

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

#include "core/util/error.h"
#include "core/util/platform.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "states are hashed and saved as bytes");

uint64_t spar_hash(const void *bytes, size_t count, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes, count, seed);
}

/* Every row has a hash, so its digits are made eight at a time, each in a byte of one word. */
static void put_hex(char *at, uint32_t value) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    uint64_t digits = value;
    digits = (digits | digits << 16) & UINT64_C(0x0000ffff0000ffff);
    digits = (digits | digits << 8) & UINT64_C(0x00ff00ff00ff00ff);
    digits = (digits | digits << 4) & 15 * ones;
    uint64_t are_letters = (digits + 6 * ones) >> 4 & ones;
    uint64_t text = __builtin_bswap64(digits + '0' * ones + ('a' - 10 - '0') * are_letters);
    memcpy(at, &text, sizeof text);
}

spar_hash_text spar_hash_format(uint64_t hash) {
    spar_hash_text out = {"h"};
    put_hex(out.text + 1, (uint32_t)(hash >> 32));
    put_hex(out.text + 9, (uint32_t)hash);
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
    FILE *file = spar_file_open(path);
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
