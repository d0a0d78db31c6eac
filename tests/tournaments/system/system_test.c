#include "tests/support/test.h"
#include "tournaments/system/cores.h"
#include "tournaments/system/system.h"

TEST(a_cpu_quota_counts_as_whole_cores) {
    CHECK_INT(spar_quota_cores("150000 100000\n"), 2);
    CHECK_INT(spar_quota_cores("400000\n100000\n"), 4);
    CHECK_INT(spar_quota_cores("max 100000\n"), 0);
    CHECK_INT(spar_quota_cores("-1\n100000\n"), 0);
    CHECK_INT(spar_quota_cores(""), 0);
}
