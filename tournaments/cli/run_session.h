/* Playing a tournament into a folder from the command line: what `run` and `versus` share. */
#ifndef SPAR_RUN_SESSION_H
#define SPAR_RUN_SESSION_H

#include "tournaments/cli/cli.h"
#include "tournaments/cluster/cluster.h"

typedef struct spar_run_session {
    spar_run_options options;
    spar_tournament tournament;
    spar_path out;
    spar_cluster cluster;
    spar_verdict verdict; /* Afterwards. */
} spar_run_session;

/* Once the tournament is compiled, fills in the seeds and the folder where no flag gave them. */
void spar_run_session_settle(spar_run_session *session, const spar_call *call);

/* What its claims and faults make of a run that is over. */
spar_exit spar_results_status(const spar_results *results);

/* Plays, and prints the summary. */
spar_exit spar_run_session_play(spar_run_session *session, spar_call *call);

#endif
