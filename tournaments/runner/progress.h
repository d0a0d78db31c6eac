/* Progress on standard error: a bar on a terminal, and a plain line now and then in a log. */
#ifndef SPAR_PROGRESS_H
#define SPAR_PROGRESS_H

#include "spar/base.h"

typedef struct spar_progress {
    bool on_terminal;
    bool is_drawn;
    double began;
    double next_show;
    int64_t first; /* Matches done before this sitting. */
} spar_progress;

spar_progress spar_progress_begin(int64_t done);

/* Shows nothing if it is too soon. `total` is 0 if unknown, and `deadline` is INFINITY if none. */
void spar_progress_show(spar_progress *progress, int64_t done, int64_t total, double deadline);
void spar_progress_end(spar_progress *progress);

#endif
