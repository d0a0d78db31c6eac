#include "core/network/kernels.h"

#include <math.h>

#include "tests/support/test.h"

enum { ROWS = 37, PICKED = 23 };

static float *random_floats(spar_rng *rng, int count) {
    float *values = test_alloc((size_t)count * sizeof(float));
    for (int i = 0; i < count; i++) {
        values[i] = (float)spar_rng_next(rng) * 0x1p-31F - 1;
    }
    return values;
}

typedef struct outcome {
    float *rows;
    float *vector;
    spar_sparse some;
} outcome;

static outcome draw(int width) {
    spar_rng rng = spar_rng_derive((uint64_t)width, "kernels");
    outcome own = {.some = {PICKED, test_alloc(PICKED * sizeof(int32_t))}};
    own.rows = random_floats(&rng, ROWS * width);
    own.vector = random_floats(&rng, width);
    own.some.values = random_floats(&rng, PICKED);
    for (int i = 0; i < PICKED; i++) {
        own.some.places[i] = spar_rng_below(&rng, ROWS);
    }
    return own;
}

/* What the kernels promise, one number at a time. */
static outcome by_hand(int width) {
    outcome own = draw(width);
    for (int step = 0; step < 3; step++) {
        for (int i = 0; i < PICKED; i++) {
            float *row = own.rows + (ptrdiff_t)own.some.places[i] * width;
            float s[SPAR_LANES] = {0};
            for (int k = 0; k < width; k++) {
                own.vector[k] += step == 0 ? own.some.values[i] * row[k] : 0;
                row[k] += step == 1 ? own.some.values[i] * own.vector[k] : 0;
                s[k % SPAR_LANES] += row[k] * own.vector[k];
            }
            if (step == 2) {
                own.some.values[i] =
                    ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
            }
        }
    }
    return own;
}

static int count_differences(const float *a, const float *b, int count) {
    int differences = 0;
    for (int i = 0; i < count; i++) {
        differences += a[i] != b[i];
    }
    return differences;
}

TEST(every_path_gives_the_same_bits) {
    const spar_kernels *paths[] = {&spar_portable_kernels, spar_kernels_best()};
    for (int width = SPAR_LANES; width <= 200; width += 3 * SPAR_LANES) {
        outcome expected = by_hand(width);
        for (int i = 0; i < SPAR_COUNT(paths); i++) {
            outcome own = draw(width);
            paths[i]->add_rows(own.vector, own.rows, width, &own.some);
            paths[i]->add_outer(own.rows, own.vector, width, &own.some);
            paths[i]->dot_rows(own.rows, own.vector, width, &own.some);
            CHECK_INT(count_differences(own.vector, expected.vector, width), 0);
            CHECK_INT(count_differences(own.rows, expected.rows, ROWS * width), 0);
            CHECK_INT(count_differences(own.some.values, expected.some.values, PICKED), 0);
        }
    }
}

TEST(exp_and_log_are_close_to_the_true_ones) {
    for (int i = 0; i <= 300; i++) {
        float x = (float)i / -10;
        CHECK_NEAR(spar_exact_exp(x) / exp((double)x), 1, 3e-6);
        CHECK_NEAR(spar_exact_log(expf(x)), x, 3e-6);
    }
    CHECK(spar_exact_exp(-1e30F) > 0);
    CHECK(spar_exact_exp(NAN) > 0);
}

TEST(softmax_follows_the_temperature) {
    float warm[] = {1000, 1000 + 2 * logf(3)};
    spar_softmax(warm, 2, 2);
    CHECK_NEAR(warm[1], 0.75, 1e-4);
    float cold[] = {1, 5, 5};
    spar_softmax(cold, 3, 0);
    CHECK(cold[0] == 0 && cold[1] == 1 && cold[2] == 0);
}
