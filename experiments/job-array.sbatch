#!/usr/bin/env bash
# A run as a job array, and then its merge. With `playtest` on your PATH:
#
#   sbatch --array=0-63 job-array.sbatch results/big tulpenmania --games 1000M
#
# The first argument is the folder for the results, and the rest go to `playtest run`.
# If some jobs were killed, the same command plays only what is missing.
#
#SBATCH --job-name=playtest
#SBATCH --array=0-7
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=1G
#SBATCH --time=12:00:00
#SBATCH --output=playtest-%A-%a.log
set -euo pipefail

export PLAYTEST_OUT=${1:?Give the folder for the results, and then what to run}
shift
PLAYTEST_OUT=${PLAYTEST_OUT%/}
shard=$SLURM_ARRAY_TASK_ID shards=$SLURM_ARRAY_TASK_COUNT
if ((SLURM_ARRAY_TASK_MAX + 1 != shards)); then
  echo "The array must run from 0 with no gaps, as in --array=0-63." >&2
  exit 2
fi

# The merge gets this job's limits. It starts once all have ended, well or not, so that it can name
# those that failed.
submit_merge() {
  local limit memory=--mem-per-cpu=${SLURM_MEM_PER_CPU:-1G}
  limit=$(timeout 60 squeue --noheader --format=%l --jobs="${SLURM_ARRAY_JOB_ID}_0") || limit=
  [[ -z ${SLURM_MEM_PER_NODE:-} ]] || memory=--mem=$SLURM_MEM_PER_NODE
  timeout 120 sbatch --dependency="afterany:$SLURM_ARRAY_JOB_ID" --job-name=playtest-merge \
    ${limit:+--time="$limit"} ${SLURM_JOB_PARTITION:+--partition="$SLURM_JOB_PARTITION"} \
    ${SLURM_JOB_ACCOUNT:+--account="$SLURM_JOB_ACCOUNT"} ${SLURM_JOB_QOS:+--qos="$SLURM_JOB_QOS"} \
    --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" "$memory" \
    --output="playtest-$SLURM_ARRAY_JOB_ID-merge.log" <<'MERGE'
#!/usr/bin/env bash
exec playtest merge --out "$PLAYTEST_OUT" -- "$PLAYTEST_OUT"-shards/*/
MERGE
}

if ((shard == 0)) && ! submit_merge; then # Some clusters let no job submit another.
  echo "The merge could not be submitted. Once all the jobs have ended, run:" >&2
  printf '  playtest merge --out %q -- %q/*/\n' "$PLAYTEST_OUT" "$PLAYTEST_OUT-shards" >&2
fi

exec playtest run "$@" --shard "$shard/$shards" --out "$PLAYTEST_OUT-shards/$shard"
