#include "tests/support/test.h"

/* The games' tests cover the form for GCC and Clang. This is the one that other compilers get. */
#ifdef SPAR_BITS_H
#error "spar/bits.h has been included already"
#endif
#undef __GNUC__
#include "spar/bits.h"

TEST(a_word_gives_up_its_members_in_order) {
    spar_rng rng = spar_rng_derive(1, "bits");
    for (int trial = 0; trial < 100; trial++) {
        uint64_t high = spar_rng_next(&rng);
        uint64_t bits = trial ? high << 32 | spar_rng_next(&rng) : UINT64_MAX;
        uint32_t low = (uint32_t)bits;
        int count = spar_bits_count(bits);
        for (int index = 0; index < 64; index++) {
            if (bits >> index & 1) {
                CHECK_INT(spar_bits_pop(&bits), index);
                CHECK(index >= 32 || spar_bits_pop32(&low) == index);
                count--;
            }
        }
        CHECK(count == 0 && bits == 0 && low == 0);
    }
}

TEST(a_bitset_spans_its_words) {
    const int members[] = {0, 63, 64, 191};
    uint64_t words[3] = {0};
    for (int i = 0; i < SPAR_COUNT(members); i++) {
        spar_bitset_add(words, members[i]);
    }
    spar_bitset_add(words, 130);
    CHECK(spar_bitset_has(words, 130) && !spar_bitset_has(words, 2));
    spar_bitset_remove(words, 130);
    for (int i = 0; i < SPAR_COUNT(members); i++) {
        CHECK_INT(spar_bitset_pop(words, 3, -1), members[i]);
    }
    CHECK_INT(spar_bitset_pop(words, 3, -1), -1);
}
