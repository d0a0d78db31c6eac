/* Joins the shards of a run into the folder that one machine would have written. */
#ifndef SPAR_MERGE_H
#define SPAR_MERGE_H

#include "tournaments/results/results.h"
#include "tournaments/results/stored.h"

typedef struct spar_merge {
    spar_stored *shards; /* In the order given. */
    int count;
    const char **passed_over; /* Ended by NULL. */
    spar_stored **by_index;
    spar_stored whole; /* What `results` are of. */

    /* Afterwards. */
    int64_t seeds_left_out;       /* Beyond the first that some shard did not get to. */
    int64_t trajectories_missing; /* Followed matches that their shard's timeline does not have
                                     whole. */
} spar_merge;

/* Fails unless the folders, ended by NULL, are each shard of one run once, and finished. A
 * shard that was moved aside, to DIR.1 or beyond, is passed over if DIR is given too and holds that
 * shard. Close the merge even if this fails. */
bool spar_merge_open(spar_merge *merge, const char *const *folders, spar_error *error);

/* The first shard whose claims are not shard 0's, which the whole has, or NULL. */
const spar_stored *spar_merge_other_claims(const spar_merge *merge);

/* An earlier run in `out` is moved aside. Close the results even if this fails. */
spar_exit spar_merge_write(spar_merge *merge, const char *out, spar_results *results,
                           spar_error *error);
void spar_merge_close(spar_merge *merge);

#endif
