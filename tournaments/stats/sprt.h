/* The generalised sequential probability ratio test, on logistic Elo. */
#ifndef SPAR_SPRT_H
#define SPAR_SPRT_H

#include "spar/base.h"

typedef struct spar_sprt {
    double elo0;  /* "Not stronger" means at most this, */
    double elo1;  /* and "stronger" at least this. */
    double alpha; /* The chance of "stronger" at elo0. */
    double beta;  /* The chance of "not stronger" at elo1. */
} spar_sprt;

/* `counts` are the seeds that ended in each of `kinds` equally spaced scores, from 0 to 1. */
double spar_sprt_llr(const spar_sprt *test, const double *counts, int kinds);

/* The ratio at which it says "not stronger", and the one for "stronger". */
double spar_sprt_lower(const spar_sprt *test);
double spar_sprt_upper(const spar_sprt *test);

#endif
