#!/usr/bin/env bash
# Runs each fuzz target whose package or name matches a pattern, for a time. Go keeps a
# failing input under the package's testdata/fuzz, where it becomes a test.
set -euo pipefail
cd "$(dirname "$0")/.."
time=${1:?usage: tools/fuzz.sh TIME [PATTERN]} pattern=${2:-.}

mapfile -t targets < <(grep -rEo --include='*_test.go' '^func Fuzz\w*' . | sed -E 's,/[^/]*:func , ,' | grep -E -- "$pattern" | sort)
((${#targets[@]} > 0)) || { echo "fuzz: no target matches '$pattern'" >&2; exit 2; }
failed=()
# Go minimises every input that adds coverage, which would take most of the time.
for target in "${targets[@]}"; do
  echo "fuzz: $target"
  "${GO:-go}" test -tags "${TAGS:-}" -run '^$' -fuzz "^${target#* }\$" -fuzztime "$time" -fuzzminimizetime 1x "${target% *}" || failed+=("$target")
done
((${#failed[@]} == 0)) || { printf 'fuzz: failed: %s\n' "${failed[@]}" >&2; exit 1; }
