#include <inttypes.h>
#include <stdio.h>

#include "core/util/hash.h"
#include "tests/support/test.h"

TEST(a_hash_is_written_as_printf_would) {
    /* Each turn puts every digit in another place. */
    uint64_t hash = UINT64_C(0x0123456789abcdef);
    for (int turn = 0; turn < 16; turn++, hash = hash << 4 | hash >> 60) {
        char expected[24];
        snprintf(expected, sizeof expected, "h%016" PRIx64, hash);
        CHECK_TEXT(spar_hash_format(hash).text, expected);
    }
}
