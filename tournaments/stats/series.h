/* One quantity's values over the seeds: all that a claim can ask of it, in bounded memory. */
#ifndef SPAR_SERIES_H
#define SPAR_SERIES_H

#include "tournaments/stats/histogram.h"
#include "tournaments/stats/interval.h"

/* Seeds are dealt into this many batches, from which two series' correlation is measured. */
enum { SPAR_BATCHES = 128 };
/* As a seed's index, it saves the batches' memory in a series that needs no pattern. */
enum { SPAR_NO_BATCH = -1 };

/* Start from zeros. Until its seed is closed, a value counts only in the first five fields. */
typedef struct spar_series {
    double count;
    double sum;
    double nonzero;
    double min;
    double max;

    double missing; /* Values that belong to it, and that a fault kept from being known. */
    bool varies;
    bool has_fraction;
    double open_count;
    double open_sum;
    spar_sums sums;
    struct spar_batch {
        double sum;
        double count;
    } * batches;
    spar_histogram histogram;
} spar_series;

/* `varies` says that chance had a part in the value. `ranked` keeps it for quantiles. */
void spar_series_add(spar_series *series, double value, bool varies, bool ranked);
void spar_series_close_seed(spar_series *series, int64_t seed_index);
void spar_series_free(spar_series *series);

/* These need a closed seed with a value. A bound that the data cannot give is infinite. */
spar_estimate spar_series_mean(const spar_series *series, double z);
/* How far beyond the values seen it allows that others may lie. */
double spar_series_room(const spar_series *series);
/* For values that can only lie between `low` and a larger `high`. */
spar_estimate spar_series_mean_within(const spar_series *series, double low, double high, double z);
/* Missing values may lie on either side. */
spar_estimate spar_series_quantile(spar_series *series, double share, double z);

/* Writes how far each batch lies from the mean, scaled so that the squares add up to 1. Returns
 * false, having written nothing useful, if none differs. */
bool spar_series_pattern(const spar_series *series, double pattern[SPAR_BATCHES]);

#endif
