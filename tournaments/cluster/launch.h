/* What a launcher such as mpirun says of the job, and the cores that it gives. */
#ifndef SPAR_LAUNCH_H
#define SPAR_LAUNCH_H

#include <stdbool.h>

/* Outside a job, the size is 1. */
typedef struct spar_launch {
    int rank;
    int size;
    int neighbours; /* Ranks on this machine, this one included. */
} spar_launch;

spar_launch spar_launch_read(void);

/* The threads of a rank that was given no number: its share of the machine's cores. */
int spar_launch_threads(void);

/* Whether a launcher has bound this process to one core, though it has more threads or the job has
 * cores to spare. */
bool spar_launch_is_cramped(int threads);

/* For a shard. srun sets MPI's variables for every task, whether or not the tasks are one job, so
 * they are dropped. Under mpirun, which means nothing else, the ranks play the shard together. */
void spar_launch_stand_alone(void);

/* Keeps the launcher's variables from every process that is forked from now on. */
void spar_launch_hide_from_children(void);

#endif
