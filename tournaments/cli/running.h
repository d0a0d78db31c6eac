/* Playing a tournament into a folder from the command line: what `run` and `versus` share. */
#ifndef SPAR_RUNNING_H
#define SPAR_RUNNING_H

#include "tournaments/cli/cli.h"
#include "tournaments/cluster/cluster.h"

#define SPAR_THREADS_FLAG                                                                          \
    { "threads", "N", .help = "how many matches to play at once (all cores)" }

typedef struct spar_running {
    spar_run_options options;
    spar_tournament tournament;
    spar_path out;
    spar_cluster cluster;
    spar_verdict verdict; /* Afterwards. */
} spar_running;

/* Reads the flags that need no tournament. */
bool spar_running_read(spar_running *running, spar_call *call);

/* Once the tournament is compiled, fills in the seeds and the folder where no flag gave them. */
void spar_running_settle(spar_running *running, const spar_call *call);

/* What its claims and faults make of a run that is over. */
spar_exit spar_results_status(const spar_results *results);

/* Plays, and prints the summary. */
spar_exit spar_running_play(spar_running *running, spar_call *call);

#endif
