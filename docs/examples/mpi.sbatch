#!/bin/bash
# One run on four machines:  sbatch docs/examples/mpi.sbatch configs/overnight.json
# Submit it from the checkout, after `mpirun -n 2 ./spar --version` has built it once.
# Further arguments go to spar.
#SBATCH --job-name=spar
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=08:00:00

# It stops ten minutes early, to write its tables. Submitting it again adds more seeds.
# With Open MPI 4, add --enable-recovery to outlive a lost machine.
exec mpirun --bind-to none "${SPAR:-build/spar}" run "$@" --for 7h50m
