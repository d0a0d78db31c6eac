#include "tournaments/analysis/estimate_json.h"

#include <stdio.h>

void spar_json_set_estimate(json_t *row, const char *key, spar_estimate estimate, double scale) {
    static const char *const endings[] = {"", "_lo", "_hi"};
    const double values[] = {estimate.value, estimate.low, estimate.high};
    for (int i = 0; i < 3; i++) {
        char name[64];
        snprintf(name, sizeof name, "%s%s", key, endings[i]);
        json_object_set_new(row, name, spar_json_rounded(values[i], scale));
    }
}
