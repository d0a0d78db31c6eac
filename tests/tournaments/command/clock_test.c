#include "tests/support/test.h"
#include "tournaments/command/clock.h"

TEST(durations_add_their_parts_and_need_units) {
    static const char *const bad[] = {"", "8", "h", "0s", "-1h", "8hours", "1e9d", "1h 30"};
    double seconds = 0;
    spar_error error;
    CHECK(spar_parse_duration("1h30m", &seconds, &error) && seconds == 5400);
    CHECK(spar_parse_duration("2d 0.5s", &seconds, &error) && seconds == 172800.5);
    for (int i = 0; i < SPAR_COUNT(bad); i++) {
        CHECK(!spar_parse_duration(bad[i], &seconds, &error));
    }
}

static double hours_until(const char *text, time_t now) {
    double seconds = 0;
    spar_error error;
    return spar_parse_until(text, now, &seconds, &error) ? seconds / 3600 : -1;
}

TEST(until_means_the_next_time_that_the_local_clock_shows_it) {
    /* 18:00 in Central Europe on 28 March 2026, the evening before the clocks go forward. */
    const time_t evening = 1774717200;
    setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
    tzset();
    CHECK_NEAR(hours_until("19:30", evening), 1.5, 0);
    CHECK_NEAR(hours_until("07:00", evening), 12, 0);
    CHECK_NEAR(hours_until("7:00", evening - 86400), 13, 0);
    CHECK_NEAR(hours_until("24:00", evening), -1, 0);
    CHECK_NEAR(hours_until("7am", evening), -1, 0);
    unsetenv("TZ");
    tzset();
}
