/* How often each value came up, in bounded memory. Values are exact until there are more than about
 * 30,000 different ones. Then they are rounded to fewer and fewer digits. */
#ifndef SPAR_HISTOGRAM_H
#define SPAR_HISTOGRAM_H

#include "spar/base.h"

/* Start from zeros. */
typedef struct spar_histogram {
    struct spar_bar {
        double value;
        double count;
    } * bars;
    size_t count;
    size_t sorted; /* The first bars, which are in order and each once. */
    size_t capacity;
    int dropped_bits;
    double total;
} spar_histogram;

void spar_histogram_add(spar_histogram *histogram, double value);

/* The smallest value that at least `share` of them do not exceed. It needs one value or more. */
double spar_histogram_quantile(spar_histogram *histogram, double share);
void spar_histogram_free(spar_histogram *histogram);

#endif
