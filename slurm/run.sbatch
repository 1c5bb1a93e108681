#!/bin/bash
# Runs any studies to their end, however many time limits that takes. Its arguments are those of
# `netfit run`, and options given to sbatch override the ones below:
#
#     sbatch --nodes=4 --time=2:00:00 slurm/run.sbatch sweeps/hybrid.yaml --set replicates=1000
#
# NETFIT names the program. NETFIT_LAUNCHER is mpirun or srun.
#SBATCH --job-name=netfit
#SBATCH --exclusive
#SBATCH --time=1:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=netfit-%j.log

# Load modules or activate an environment here.

netfit=${NETFIT:-$(PATH=$PWD/build:$PATH command -v netfit || echo netfit)}
launcher=${NETFIT_LAUNCHER:-mpirun}
attempts=${NETFIT_ATTEMPTS:-3}
folder=$PWD
arguments=("$@")

# The rest is the same for every job.
#
# Slurm warns this shell before the time limit. It passes the warning on, waits for netfit to save,
# and requeues the job. After a crash it tries again, until `attempts` in a row have stored nothing.

job=${SLURM_JOB_ID:?submit this script with sbatch}
stalls_file=$PWD/.netfit-$job.stalls
child='' warned='' terminated=''

say() { printf '%(%F %T)T netfit job %s: %s\n' -1 "$job" "$1" >&2; }

finish() {
    say "$2"
    rm -f "$stalls_file"
    exit "$1"
}

ask_to_stop() { [[ -z $child ]] || kill -USR1 "$child" 2>/dev/null; }
trap 'warned=yes; ask_to_stop; say "warned to stop"' USR1
trap 'terminated=yes; ask_to_stop' TERM

# A rank that is alone on its node computes on all the cores that the job has there.
threads_per_rank() {
    local nodes=${SLURM_JOB_NUM_NODES:-1} alone=1
    ((${SLURM_NTASKS:-$nodes} > nodes)) || alone=${SLURM_CPUS_ON_NODE:-1}
    echo "${SLURM_CPUS_PER_TASK:-$alone}"
}

build_command() {
    local argument threads=("--threads=$(threads_per_rank)")
    for argument in "${arguments[@]}"; do
        [[ ${argument%%=*} != --threads ]] || threads=()
    done
    case $launcher in
    mpirun)
        command=(mpirun --bind-to none)
        [[ -n ${SLURM_NTASKS:-} ]] || command+=(--map-by ppr:1:node)
        ;;
    srun)
        command=(srun --mpi=pmix --kill-on-bad-exit=1)
        command+=(${SLURM_CPUS_PER_TASK:+"--cpus-per-task=$SLURM_CPUS_PER_TASK"})
        ;;
    *) finish 2 "the launcher is '$launcher'; use mpirun or srun" ;;
    esac
    command+=("$netfit" run "${threads[@]}" "${arguments[@]}")
}

# In the background, because a shell runs no trap while it waits for a foreground command.
attempt() {
    [[ -z $warned$terminated ]] || return 75
    "${command[@]}" </dev/null &
    child=$!
    while kill -0 "$child" 2>/dev/null; do wait "$child"; done
    wait "$child"
    local status=$?
    child=''
    return "$status"
}

stored_results() { "$netfit" slurm --count-stored "${arguments[@]}" 2>/dev/null; }

# Requeueing would revive a cancelled job, and the ranks can hear of scancel before this shell does.
# Slurm's TERM goes to every process of the job, so it must not end squeue or scontrol.
cancelled() {
    local state
    state=$(trap '' TERM && squeue --noheader --states=all --jobs="$job" --format='%T %r')
    [[ $state != *' TimeLimit' ]] && [[ -n $terminated || ${state:-RUNNING} != RUNNING* ]]
}

count_stall() {
    local stalls
    stalls=$(($(cat "$stalls_file" 2>/dev/null || echo 0) + 1))
    ((stalls < attempts)) || finish 1 "giving up: $stalls attempt(s) in a row stored no new result.\
 Look for an error above; if there is none, a single task needs more time or memory than the job\
 has. All finished work is kept."
    echo "$stalls" >"$stalls_file" || finish 1 "giving up: cannot keep count of the attempts"
}

requeue() {
    say "requeueing"
    trap '' TERM
    scontrol requeue "$job" || finish 75 "Slurm refused to requeue; submit again to continue"
    exit 75
}

cd "$folder" || finish 1 "this node cannot reach the job's folder"
command -v "$netfit" >/dev/null || finish 1 "cannot find the program $netfit"
build_command
command -v "$launcher" >/dev/null || finish 1 "cannot find $launcher; load MPI in this script"
while true; do
    say "starting, after ${SLURM_RESTART_COUNT:-0} requeue(s)"
    before=$(stored_results)
    attempt
    status=$?
    case $status in
    0) finish 0 "done" ;;
    2) finish 2 "netfit refused the command or a study; see above" ;;
    3) finish 3 "done, but some points have no result or a fit did not converge" ;;
    75) ;;
    *) say "the run broke off with status $status" ;;
    esac
    if cancelled; then finish 75 "cancelled; submit again to continue"; fi
    if [[ $(stored_results) == "$before" ]]; then
        count_stall
        requeue
    fi
    rm -f "$stalls_file"
    # After a crash that followed good work the nodes are likely sound, so keep them.
    if [[ $status == 75 || -n $warned$terminated ]]; then requeue; fi
done
