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

scratch=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null; rm -rf "$scratch"' EXIT

dask scheduler "${listen[@]}" --port 0 --scheduler-file "$scratch/scheduler.json" &
until address=$(grep -osm1 '[a-z]*://[^"]*' "$scratch/scheduler.json"); do
  kill -0 $! # Or it has failed to start.
  sleep 0.5
done

srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --kill-on-bad-exit=0 \
  dask worker "$address" "${listen[@]}" --nthreads "$SLURM_CPUS_PER_TASK" --memory-limit 0 &

playtest "$@" --scheduler "$address"
