#!/bin/bash
# The hybrid model's sweep with a thousand networks a point, on 32 ranks. Submit it from the folder
# that holds slurm/ and sweeps/, or name that folder in NETFIT_HOME. Arguments go to `netfit run`.
#SBATCH --job-name=netfit-sweep
#SBATCH --ntasks=32
#SBATCH --time=30:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=netfit-sweep-%j.log

home=${NETFIT_HOME:-.}
exec bash "$home/slurm/run.sbatch" "$home/sweeps/hybrid.yaml" --set replicates=1000 "$@"
