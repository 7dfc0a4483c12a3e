#!/bin/sh
# Runs a suite as a Slurm job array, then merges the shards' results.
# Usage: slurm.sh SUITE SHARDS
# The nodes must share the working folder, and have rendercap on the PATH.
# Choose resources with sbatch's variables, such as SBATCH_PARTITION and SBATCH_GRES.
set -eu
export SUITE="$1" SHARDS="$2"
mkdir -p test-results

array=$(sbatch --parsable --job-name=rendercap --array="1-$SHARDS" --output=test-results/%A-%a.log --wrap='
  rendercap test "$SUITE" --shard "$SLURM_ARRAY_TASK_ID/$SHARDS" \
    -o "test-results/$SLURM_ARRAY_JOB_ID/shards/$SLURM_ARRAY_TASK_ID"')
array=${array%%;*} # drop the cluster's name
export RESULTS="test-results/$array"
echo "Submitted the shards as job $array"

# afterany, so that a shard that fails or dies is reported. --wait passes on the merge's exit code.
status=0
sbatch --wait --job-name=rendercap-merge --dependency="afterany:$array" --output="$RESULTS-merge.log" --wrap='
  rendercap test "$SUITE" --merge "$RESULTS"/shards/* -o "$RESULTS"' || status=$?
cat "$RESULTS-merge.log" || true # absent if the merge never started
exit "$status"
