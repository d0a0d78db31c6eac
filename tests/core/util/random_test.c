#include <math.h>

#include "tests/support/test.h"

TEST(pcg32_gives_the_reference_vector) {
    static const uint32_t known[] = {0xa15c02b7, 0x7b47f409, 0xba1d3330,
                                     0x83d2f293, 0xbfa4784b, 0xcbed606e};
    spar_rng rng = spar_rng_seed(42, 54);
    for (int i = 0; i < SPAR_COUNT(known); i++) {
        CHECK_INT(spar_rng_next(&rng), known[i]);
    }
}

TEST(bounded_draws_have_no_bias) {
    /* At three quarters of 2^31, a draw without rejection gives one residue a quarter, not a third.
     */
    enum { BOUND = 3 << 29, DRAWS = 90000 };
    spar_rng rng = spar_rng_derive(1, "test");
    double counts[3] = {0};
    for (int i = 0; i < DRAWS; i++) {
        counts[spar_rng_below(&rng, BOUND) % 3]++;
    }
    for (int residue = 0; residue < 3; residue++) {
        CHECK_NEAR(counts[residue] / DRAWS, 1.0 / 3, 0.007);
    }
}

static double first_draw(uint64_t seed, const char *purpose) {
    spar_rng rng = spar_rng_derive(seed, purpose);
    return (spar_rng_next(&rng) / 4294967296.0 - 0.5) * sqrt(12);
}

TEST(neighbouring_seeds_and_purposes_are_not_correlated) {
    enum { SEEDS = 100000 };
    double across_seeds = 0;
    double across_purposes = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        across_seeds += first_draw(seed, "waves") * first_draw(seed + 1, "waves");
        across_purposes += first_draw(seed, "seat a") * first_draw(seed, "seat b");
    }
    CHECK_NEAR(across_seeds / sqrt(SEEDS), 0, 4);
    CHECK_NEAR(across_purposes / sqrt(SEEDS), 0, 4);
}

TEST(a_wiped_stream_does_not_hang_a_draw) {
    spar_rng wiped = {0};
    CHECK(spar_rng_below(&wiped, 6) < 6);
}
