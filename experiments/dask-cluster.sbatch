#!/usr/bin/env bash
# A Dask cluster inside one allocation. With `playtest` and `dask` on your PATH:
#
#   sbatch --ntasks=8 --cpus-per-task=4 dask-cluster.sbatch audit tulpenmania --games 1M
#
# The arguments go to `playtest`. Each task is a worker. If the job is killed, submit it again.
#
# It listens on loopback, and so keeps to one node. For more, name the network between them, as in
#   PLAYTEST_INTERFACE=ib0 sbatch --nodes=4 ...
# Whoever can reach a Dask cluster can run code as you, so set up TLS first: see docs/clusters.md.
#
#SBATCH --job-name=playtest-dask
#SBATCH --nodes=1
#SBATCH --ntasks=2
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=1G
#SBATCH --time=12:00:00
#SBATCH --output=playtest-%j.log
set -euo pipefail

if [[ -n ${PLAYTEST_INTERFACE:-} ]]; then
  listen=(--interface "$PLAYTEST_INTERFACE")
elif ((SLURM_JOB_NUM_NODES == 1)); then
  listen=(--host 127.0.0.1)
else
  echo "Several nodes need PLAYTEST_INTERFACE, such as eth0 or ib0." >&2
  exit 2
fi
listen+=(--no-dashboard --dashboard-address 127.0.0.1:0)
export DASK_LOGGING__DISTRIBUTED=${DASK_LOGGING__DISTRIBUTED:-warning}

patience=300 # Seconds for the scheduler, the job step and the workers to start.
scratch=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$scratch"' EXIT

is_running() { kill -0 "$1" 2>/dev/null; }
give_up() {
  echo "$1 Submit the job again to go on from what is stored." >&2
  exit 1
}

dask scheduler "${listen[@]}" --port 0 --scheduler-file "$scratch/scheduler.json" &
scheduler=$!
until address=$(grep -osm1 '[a-z]*://[^"]*' "$scratch/scheduler.json"); do
  is_running $scheduler && ((SECONDS < patience)) || give_up "The scheduler did not start."
  sleep 0.5
done

srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --kill-on-bad-exit=0 --immediate=$patience \
  dask worker "$address" "${listen[@]}" --nthreads "$SLURM_CPUS_PER_TASK" --memory-limit 0 \
  --death-timeout $patience &
workers=$!

playtest "$@" --scheduler "$address" &
playtest=$!
while is_running $playtest; do # With no workers, it would wait until the job's time is up.
  is_running $workers || give_up "srun has ended, so there are no workers."
  sleep 0.5
done
wait $playtest
