#!/usr/bin/env bash
# Times `rendercap diff` beside odiff, and prints the ratios. It exits with 1 if a target is missed.
#
#     tools/peers/odiff.sh [ODIFF]
#
# ODIFF is the native program, by default the one on PATH. The environment may set:
#   RENDERCAP  a built program (default: build this checkout)
#   INPUT      the model or scenario to render (default: the demo)
#   SIZE       the size of the 1,000 frames (default: 1280x720)
set -euo pipefail

odiff=$(command -v "${1:-odiff}") || { echo "odiff.sh: ${1:-odiff} is not a program" >&2; exit 2; }
size=${SIZE:-1280x720}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
rendercap=${RENDERCAP:-$work/rendercap}
[[ -n ${RENDERCAP:-} ]] || go build -C "$(dirname "$0")/../.." -o "$rendercap" ./cmd/rendercap

capture() { "$rendercap" capture ${INPUT:+"$INPUT"} --validation off --orbit "$@" >/dev/null; }

# micros CODE COMMAND... prints how long a command takes, which must exit with CODE.
micros() {
	local want=$1 code=0 start=${EPOCHREALTIME/[.,]/}
	shift
	"$@" >"$work/log" 2>&1 || code=$?
	echo $((${EPOCHREALTIME/[.,]/} - start))
	((code == want)) || { echo "odiff.sh: $* exited with $code: $(<"$work/log")" >&2; exit 2; }
}

median() { sort -n "$1" | awk '{ v[NR] = $1 } END { print v[int((NR + 1) / 2)] }'; }

odiff_each() {
	for image in "$work"/a/frames/*.color.png; do
		"$odiff" "$image" "$work/b/frames/${image##*/}" || return
	done
}

capture -o "$work/pair" --size 1920x1080 --frames 8 --buffers color
pair=("$work"/pair/frames/00000{0,1}.color.png)
for _ in {1..21}; do # in turn, so that other load falls on both
	micros 1 "$rendercap" diff --no-flip "${pair[@]}" >>"$work/ours"
	micros 22 "$odiff" "${pair[@]}" >>"$work/theirs"
done
missed=0
awk -v ours="$(median "$work/ours")" -v theirs="$(median "$work/theirs")" 'BEGIN {
	printf "1080p pair: rendercap %.1f ms, odiff %.1f ms: %.2f times its time (target: 1.5 at most)\n", ours / 1e3, theirs / 1e3, ours / theirs
	exit (ours > 1.5 * theirs) }' || missed=1

capture -o "$work/a" --size "$size" --frames 1000
cp -R "$work/a" "$work/b"
for _ in {1..3}; do micros 0 "$rendercap" diff "$work/a" "$work/b" >>"$work/run"; done
theirs=$(micros 0 odiff_each)
awk -v size="$size" -v ours="$(median "$work/run")" -v theirs="$theirs" 'BEGIN {
	printf "1,000 equal frames of %s: rendercap %.2f s, odiff %.2f s: %.1f times as fast (target: 10 at least)\n", size, ours / 1e6, theirs / 1e6, theirs / ours
	exit (theirs < 10 * ours) }' || missed=1
exit "$missed"
