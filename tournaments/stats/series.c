#include "tournaments/stats/series.h"

#include <math.h>
#include <stdlib.h>

#include "tournaments/util/system.h"

void spar_series_add(spar_series *series, double value, bool varies, bool ranked) {
    series->min = series->count == 0 || value < series->min ? value : series->min;
    series->max = series->count == 0 || value > series->max ? value : series->max;
    series->count++;
    series->sum += value;
    series->nonzero += value != 0;
    series->varies |= varies;
    series->has_fraction |= value != floor(value);
    series->open_count++;
    series->open_sum += value;
    if (ranked) {
        spar_histogram_add(&series->histogram, value);
    }
}

void spar_series_close_seed(spar_series *series, int64_t seed_index) {
    if (series->open_count == 0) {
        return;
    }
    series->varies |= spar_sums_differ(&series->sums, series->open_sum, series->open_count);
    spar_sums_add(&series->sums, series->open_sum, series->open_count);
    if (seed_index != SPAR_NO_BATCH) {
        if (!series->batches) {
            series->batches = spar_new(SPAR_BATCHES, sizeof *series->batches);
        }
        series->batches[seed_index % SPAR_BATCHES].sum += series->open_sum;
        series->batches[seed_index % SPAR_BATCHES].count += series->open_count;
    }
    series->open_count = series->open_sum = 0;
}

void spar_series_free(spar_series *series) {
    free(series->batches);
    spar_histogram_free(&series->histogram);
    *series = (spar_series){0};
}

/* The values are scaled to run from 0 to 1, and then treated as scores. */
spar_estimate spar_series_mean_within(const spar_series *series, double low, double high,
                                      double z) {
    const spar_sums *sums = &series->sums;
    double mean = sums->y / sums->n;
    if (!series->varies) {
        return (spar_estimate){mean, mean, mean};
    }
    double width = high - low;
    spar_sums scaled = *sums;
    scaled.y = (sums->y - low * sums->n) / width;
    scaled.yn = (sums->yn - low * sums->nn) / width;
    scaled.yy = (sums->yy - 2 * low * sums->yn + low * low * sums->nn) / (width * width);
    spar_estimate score = spar_score_estimate(&scaled, z);
    return (spar_estimate){mean, low + width * score.low, low + width * score.high};
}

/* For a count that is at least one, since 0 on every seed so far does not rule out a 1. */
double spar_series_room(const spar_series *series) {
    double seen = series->max - series->min;
    return fmax(seen / sqrt(series->sums.seeds), !series->has_fraction || seen == 0);
}

/* The range seen stands in for the true one. */
spar_estimate spar_series_mean(const spar_series *series, double z) {
    double room = spar_series_room(series);
    return spar_series_mean_within(series, series->min - room, series->max + room, z);
}

/* The values whose ranks could hold the quantile, taking all of a seed's rows as one draw. */
spar_estimate spar_series_quantile(spar_series *series, double share, double z) {
    spar_histogram *histogram = &series->histogram;
    double value = spar_histogram_quantile(histogram, share);
    if (!series->varies && series->missing == 0) {
        return (spar_estimate){value, value, value};
    }
    double seeds = series->sums.n * series->sums.n / series->sums.nn;
    double reach = (z * sqrt(share * (1 - share) * seeds) + 1) / seeds;
    reach += series->missing / series->count;
    return (spar_estimate){
        value, share > reach ? spar_histogram_quantile(histogram, share - reach) : -INFINITY,
        share + reach < 1 ? spar_histogram_quantile(histogram, share + reach) : INFINITY};
}

bool spar_series_pattern(const spar_series *series, double pattern[SPAR_BATCHES]) {
    double mean = series->sums.y / series->sums.n;
    double squares = 0;
    for (int batch = 0; batch < SPAR_BATCHES; batch++) {
        pattern[batch] = series->batches[batch].sum - mean * series->batches[batch].count;
        squares += pattern[batch] * pattern[batch];
    }
    /* What rounding leaves of a constant is no pattern. */
    bool differs = sqrt(squares) > 1e-12 * fabs(series->sums.y);
    for (int batch = 0; differs && batch < SPAR_BATCHES; batch++) {
        pattern[batch] /= sqrt(squares);
    }
    return differs;
}
