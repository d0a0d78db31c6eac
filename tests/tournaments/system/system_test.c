#include "tests/support/test.h"
#include "tournaments/system/cores.h"
#include "tournaments/system/phrase.h"
#include "tournaments/system/system.h"

TEST(a_large_figure_has_no_exponent) {
    const spar_phrase phrases[] = {spar_phrase_figure(65570.2, 4), spar_phrase_figure(0.52149, 4),
                                   spar_phrase_change(999.6), spar_phrase_change(-57848),
                                   spar_phrase_change(0.2796)};
    static const char *const wanted[] = {"65,570", "0.5215", "+1,000", "-57,848", "+0.28"};
    for (int i = 0; i < SPAR_COUNT(wanted); i++) {
        CHECK_TEXT(phrases[i].text, wanted[i]);
    }
}

TEST(a_cpu_quota_counts_as_whole_cores) {
    CHECK_INT(spar_quota_cores("150000 100000\n"), 2);
    CHECK_INT(spar_quota_cores("400000\n100000\n"), 4);
    CHECK_INT(spar_quota_cores("max 100000\n"), 0);
    CHECK_INT(spar_quota_cores("-1\n100000\n"), 0);
    CHECK_INT(spar_quota_cores(""), 0);
}
