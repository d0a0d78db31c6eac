#include "tournaments/audit/figure.h"

#include <math.h>
#include <stdio.h>

#include "core/json.h"

/* Without a series' batches, which only pair two series, a figure can be copied and dropped. */
void spar_figure_close_seed(spar_figure *figure) {
    spar_series *series = &figure->series;
    if (series->open_count > 0) {
        series->varies |= spar_sums_differ(&series->sums, series->open_sum, series->open_count);
        spar_sums_add(&series->sums, series->open_sum, series->open_count);
        series->open_count = series->open_sum = 0;
    }
}

double spar_figure_mean(const spar_figure *figure) {
    return spar_figure_exists(figure) ? figure->series.sums.y / figure->series.sums.n : NAN;
}

spar_estimate spar_figure_estimate(const spar_figure *figure, double z) {
    if (!spar_figure_exists(figure)) {
        return (spar_estimate){NAN, -INFINITY, INFINITY};
    }
    return figure->low < figure->high
               ? spar_series_mean_within(&figure->series, figure->low, figure->high, z)
               : spar_series_mean(&figure->series, z);
}

json_t *spar_estimate_set(json_t *row, const char *key, spar_estimate estimate) {
    static const char *const endings[] = {"", "_lo", "_hi"};
    const double values[] = {estimate.value, estimate.low, estimate.high};
    for (int i = 0; i < 3 && isfinite(estimate.value); i++) {
        char name[64];
        snprintf(name, sizeof name, "%s%s", key, endings[i]);
        json_object_set_new(row, name, spar_json_from_number(round(values[i] * 1e4) / 1e4));
    }
    return row;
}

json_t *spar_figure_set(json_t *row, const char *key, const spar_figure *figure) {
    return spar_estimate_set(row, key, spar_figure_estimate(figure, SPAR_Z95));
}
