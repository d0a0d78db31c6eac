#!/bin/bash
# One run as a job array, and then its merge:
#   job=$(sbatch --parsable docs/examples/shards.sbatch configs/overnight.json --seeds 100000)
#   sbatch --dependency=afterok:$job --wrap 'build/spar merge results/overnight-shard-*'
# The merge passes over folders that were moved aside, such as overnight-shard-0.1.
# Submit it from the checkout, after ./spar has built it once. Further arguments go to spar.
#SBATCH --job-name=spar
#SBATCH --array=0-15
#SBATCH --cpus-per-task=8
#SBATCH --time=08:00:00
#SBATCH --requeue

# To run some shards again, keep their count: SHARDS=16 sbatch --array=3,7 ...
# With exec, Slurm's signals reach spar, which then stops with its tables written.
exec "${SPAR:-build/spar}" run "$@" --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}"
