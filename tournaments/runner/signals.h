/* How a supervisor waits, and hears that it should stop. */
#ifndef SPAR_SIGNALS_H
#define SPAR_SIGNALS_H

#include <signal.h>

#include "tournaments/runner/worker_pool.h"

typedef struct spar_signals {
    sigset_t awaited;
    sigset_t before;
} spar_signals;

/* Those by which a user stops a run. Block them between runs, so that one waits for the next. */
sigset_t spar_signals_that_stop(void);

spar_signals spar_signals_block(void);

/* Sleeps until a child ends or a moment has passed. True if the user asked to stop. */
bool spar_signals_await(const spar_signals *signals, const spar_worker_pool *workers, bool hurry);

void spar_signals_restore(const spar_signals *signals);

#endif
