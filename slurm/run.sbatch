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
# The last element of an array bears the array's own id, by which Slurm means all its elements.
[[ -z ${SLURM_ARRAY_JOB_ID:-} ]] || job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
stalls_file=$PWD/.netfit-$job.stalls
# Rank 0 writes `started` there once every rank has joined it, and then its status.
status_file=$PWD/.netfit-$job.status
child='' warned='' terminated=''

say() { printf '%(%F %T)T netfit job %s: %s\n' -1 "$job" "$1" >&2; }

finish() {
    say "$2"
    rm -f "$stalls_file" "$status_file"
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
        command=(mpirun)
        local one_a_node=(-ppn 1) # Intel MPI and MPICH
        if [[ $(mpirun --version 2>&1) =~ Open\ ?(MPI|RTE) ]]; then
            command+=(--bind-to none)
            one_a_node=(--map-by ppr:1:node)
        fi
        [[ -n ${SLURM_NTASKS:-} ]] || command+=("${one_a_node[@]}")
        ;;
    srun)
        command=(srun --mpi=pmix --kill-on-bad-exit=1)
        command+=(${SLURM_CPUS_PER_TASK:+"--cpus-per-task=$SLURM_CPUS_PER_TASK"})
        ;;
    *) finish 2 "the launcher is '$launcher'; use mpirun or srun" ;;
    esac
    command+=("$netfit" run "${threads[@]}" "${arguments[@]}")
}

reported() { cat "$status_file" 2>/dev/null; }

# A launcher can wait for ever for a sick node, although the run is over.
end_hung_launcher() {
    local seconds_over=0
    while sleep 2 && kill -0 "$child"; do
        [[ $(reported) != [0-9]* ]] || ((seconds_over += 2))
        ((seconds_over < 30)) || kill -KILL "$child"
    done
}

# In the background, because a shell runs no trap while it waits for a foreground command.
attempt() {
    [[ -z $warned$terminated ]] || return 75
    echo launching >"$status_file"
    NETFIT_STATUS_FILE=$status_file "${command[@]}" </dev/null &
    child=$!
    end_hung_launcher &>/dev/null &
    local watchdog=$!
    while kill -0 "$child" 2>/dev/null; do wait "$child"; done
    wait "$child"
    local status=$?
    child=''
    kill "$watchdog" 2>/dev/null
    case $(reported) in
    [0-3]) status=$(reported) ;;
    # The launcher's status tells a lost rank from a stop, but Open MPI 5's can be 0 after a SIGTERM.
    started | 75) [[ $status != [023] ]] || status=75 ;;
    launching) [[ -z $terminated ]] || status=75 ;;
    esac
    return "$status"
}

# srun needs a PMIx plugin that suits netfit's MPI, whose own mpirun needs none.
fall_back_on_mpirun() {
    [[ $launcher == srun && $(reported) == launching && -z $warned$terminated ]] || return 1
    say "srun could not start MPI; use --launcher mpirun, with the mpirun of netfit's own MPI"
    command -v mpirun >/dev/null || return 1
    say "trying $(command -v mpirun)"
    launcher=mpirun
    build_command
}

stored_results() { "$netfit" slurm --count-stored "${arguments[@]}" 2>/dev/null; }

# Slurm's TERM goes to every process of the job, so it must not end squeue or scontrol.
ask_slurm() { (trap '' TERM && squeue --noheader --states=all --jobs="$job" "$@"); }

# Requeueing would revive a cancelled job, and the ranks can hear of scancel before this shell does.
leave_if_slurm_ends_the_job() {
    local state restarts
    state=$(ask_slurm --format='%T %r')
    [[ $state != *' TimeLimit' ]] && [[ -n $terminated || ${state:-RUNNING} != RUNNING* ]] || return 0
    read -r restarts < <(ask_slurm --Format=RestartCnt)
    if ((${restarts:-0} > ${SLURM_RESTART_COUNT:-0})); then
        finish 75 "requeued by Slurm, as after pre-emption; it continues by itself, so do not submit it"
    fi
    [[ -n $restarts && $state != RUNNING* ]] ||
        finish 75 "told to end; if squeue no longer lists the job, submit again to continue"
    finish 75 "cancelled; submit again to continue"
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
    rm -f "$status_file"
    trap '' TERM
    scontrol requeue "$job" && exit 75
    leave_if_slurm_ends_the_job
    finish 75 "Slurm refused to requeue; submit again to continue"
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
    leave_if_slurm_ends_the_job
    if fall_back_on_mpirun; then continue; fi
    if [[ $(stored_results) == "$before" ]]; then
        count_stall
        requeue
    fi
    rm -f "$stalls_file"
    # After a crash that followed good work the nodes are likely sound, so keep them.
    if [[ $status == 75 || -n $warned$terminated ]]; then requeue; fi
done
