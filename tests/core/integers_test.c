#include "spar/integers.h"
#include "tests/support/test.h"

TEST(a_clamp_keeps_within_its_limits) {
    CHECK_INT(spar_clamp(-4, -3, 5), -3);
    CHECK_INT(spar_clamp(2, -3, 5), 2);
    CHECK_INT(spar_clamp(6, -3, 5), 5);
    CHECK_INT(spar_clamp64(INT64_C(1) << 40, 0, INT32_MAX), INT32_MAX);
    CHECK_INT(spar_clamp64(INT64_MIN, -(INT64_C(1) << 40), 0), -(INT64_C(1) << 40));
}

TEST(softsign_is_half_way_at_its_half_and_never_gets_there) {
    CHECK_INT(spar_softsign(0, 8, 100), 0);
    CHECK_INT(spar_softsign(8, 8, 100), 50);
    CHECK_INT(spar_softsign(-24, 8, 100), -75);
    CHECK_INT(spar_softsign(INT32_MAX, 8, SPAR_ONE), SPAR_ONE - 1);
}

TEST(leads_and_shares_become_scores) {
    CHECK_INT(spar_lead_score(INT64_C(1) << 32), SPAR_ONE);
    CHECK_INT(spar_lead_score(0), SPAR_ONE / 2);
    CHECK_INT(spar_lead_score(-1), 0);
    CHECK_INT(spar_share(0, 0), SPAR_ONE / 2);
    CHECK_INT(spar_share(3000000000, 1000000000), SPAR_ONE * 3 / 4);
}

TEST(a_seat_is_not_its_own_rival) {
    const int64_t points[] = {4, 9, 7};
    CHECK_INT(spar_best_rival(points, 3, 0), 9);
    CHECK_INT(spar_best_rival(points, 3, 1), 7);
    CHECK_INT(spar_best_rival(points, 1, 0), 0);
}
