/* Counts, times and sizes as short text for people. */
#ifndef SPAR_PHRASE_H
#define SPAR_PHRASE_H

#include "spar/base.h"

typedef struct spar_phrase {
    char text[32];
} spar_phrase;

spar_phrase spar_phrase_count(int64_t count);  /* 12,345 */
spar_phrase spar_phrase_time(double seconds);  /* 3m 05s */
spar_phrase spar_phrase_bytes(double bytes);   /* 1.2 GB */
spar_phrase spar_phrase_rate(double a_second); /* 0.25, or 12,345 */

/* To `digits` significant digits, or from 1,000 up in whole numbers: 0.5215, 65,570. */
spar_phrase spar_phrase_figure(double value, int digits);
/* The same with three digits, and always a sign. */
spar_phrase spar_phrase_change(double value);

#endif
