#!/bin/bash
# Every ready fit at once, sharing 32 ranks. Submit it from the folder that holds slurm/ and
# fitting/, or name that folder in NETFIT_HOME. Arguments go to `netfit run`.
#SBATCH --job-name=netfit-fits
#SBATCH --ntasks=32
#SBATCH --time=1:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=netfit-fits-%j.log

home=${NETFIT_HOME:-.}
exec bash "$home/slurm/run.sbatch" "$home"/fitting/*.yaml "$@"
