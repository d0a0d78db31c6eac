/* The signals by which a user stops a series of runs. */
#ifndef SPAR_STOP_SIGNALS_H
#define SPAR_STOP_SIGNALS_H

#include <signal.h>

/* Block these between runs, so that one waits for the next run, which obeys it. */
sigset_t spar_stop_signals(void);

#endif
