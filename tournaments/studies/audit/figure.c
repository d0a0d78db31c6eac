#include "tournaments/studies/audit/figure.h"

#include <math.h>

#include "tournaments/analysis/fields.h"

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
    if (isfinite(estimate.value)) {
        spar_fields only = {&(spar_field){key, SPAR_FIELD_estimate}, 1};
        spar_estimate rounded = spar_estimate_round(estimate, 1e4);
        json_object_update_new(row, spar_fields_object(only, &rounded));
    }
    return row;
}

json_t *spar_figure_set(json_t *row, const char *key, const spar_figure *figure) {
    return spar_estimate_set(row, key, spar_figure_estimate(figure, SPAR_Z95));
}
