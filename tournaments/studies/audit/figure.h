/* A mean over seeds, kept as sums so that its interval can be drawn at any strictness later. */
#ifndef SPAR_FIGURE_H
#define SPAR_FIGURE_H

#include <jansson.h>

#include "tournaments/stats/series.h"

typedef struct spar_figure {
    spar_series series;
    double low; /* What a value can be. Equal ends stand for no known bounds. */
    double high;
} spar_figure;

static inline spar_figure spar_figure_within(double low, double high) {
    return (spar_figure){.low = low, .high = high};
}

static inline void spar_figure_add(spar_figure *figure, double value, bool varies) {
    spar_series_add(&figure->series, value, varies, false);
}

/* Call after each seed's values. Without a series' batches, a figure can be copied and dropped. */
static inline void spar_figure_close_seed(spar_figure *figure) {
    spar_series_close_seed(&figure->series, SPAR_NO_BATCH);
}

static inline bool spar_figure_exists(const spar_figure *figure) {
    return figure->series.sums.n > 0;
}

/* With no values the mean is NAN and the interval has no ends. */
double spar_figure_mean(const spar_figure *figure);
spar_estimate spar_figure_estimate(const spar_figure *figure, double z);

/* Sets `key`, `key`_lo and `key`_hi, unless the estimate has no value. Returns the row. */
json_t *spar_estimate_set(json_t *row, const char *key, spar_estimate estimate);
/* The same with a 95% interval. */
json_t *spar_figure_set(json_t *row, const char *key, const spar_figure *figure);

#endif
