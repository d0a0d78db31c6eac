#include "tournaments/stats/histogram.h"

#include <math.h>
#include <stdlib.h>

#include "tournaments/util/system.h"

enum { MOST_BARS = 1 << 16, DOUBLE_BITS = 53, FIRST_ROUNDING = 33 };

static double coarsen(double value, int dropped_bits) {
    int exponent = 0;
    double fraction = frexp(value, &exponent);
    int kept = DOUBLE_BITS - dropped_bits;
    return ldexp(round(ldexp(fraction, kept)), exponent - kept);
}

static int by_value(const void *left, const void *right) {
    double a = ((const struct spar_bar *)left)->value;
    double b = ((const struct spar_bar *)right)->value;
    return (a > b) - (a < b);
}

static void merge(spar_histogram *histogram) {
    struct spar_bar *bars = histogram->bars;
    if (histogram->count > histogram->sorted) {
        qsort(bars, histogram->count, sizeof *bars, by_value);
    }
    size_t kept = 0;
    for (size_t i = 0; i < histogram->count; i++) {
        double value = coarsen(bars[i].value, histogram->dropped_bits);
        if (kept && bars[kept - 1].value == value) {
            bars[kept - 1].count += bars[i].count;
        } else {
            bars[kept++] = (struct spar_bar){value, bars[i].count};
        }
    }
    histogram->count = histogram->sorted = kept;
}

static void make_room(spar_histogram *histogram) {
    merge(histogram);
    while (histogram->count > MOST_BARS / 2) {
        histogram->dropped_bits =
            histogram->dropped_bits ? histogram->dropped_bits + 1 : FIRST_ROUNDING;
        merge(histogram);
    }
    if (2 * histogram->count >= histogram->capacity && histogram->capacity < MOST_BARS) {
        histogram->capacity = histogram->capacity ? 2 * histogram->capacity : 16;
        histogram->bars =
            spar_need(realloc(histogram->bars, histogram->capacity * sizeof(struct spar_bar)));
    }
}

void spar_histogram_add(spar_histogram *histogram, double value) {
    histogram->total++;
    /* Most values have been seen before, and finding one's bar is cheaper than sorting it in. */
    struct spar_bar *bar = histogram->bars;
    for (size_t left = histogram->sorted; left > 1; left -= left / 2) {
        bar += bar[left / 2].value <= value ? left / 2 : 0;
    }
    if (histogram->sorted && bar->value == value) {
        bar->count++;
        return;
    }
    if (histogram->count == histogram->capacity) {
        make_room(histogram);
    }
    histogram->bars[histogram->count++] = (struct spar_bar){value, 1};
}

double spar_histogram_quantile(spar_histogram *histogram, double share) {
    merge(histogram);
    size_t bar = 0;
    /* The slack keeps 0.3 of 10 from being just over 3. */
    double wanted = share * histogram->total * (1 - 1e-12) - histogram->bars[0].count;
    while (wanted > 0 && bar + 1 < histogram->count) {
        wanted -= histogram->bars[++bar].count;
    }
    return histogram->bars[bar].value;
}

void spar_histogram_free(spar_histogram *histogram) {
    free(histogram->bars);
    *histogram = (spar_histogram){0};
}
