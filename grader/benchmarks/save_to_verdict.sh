#!/usr/bin/env bash
# The time from saving a right file to its verdict, in this checkout and in another, which take turns.
# Then the time of a first `compare 02`. Stop other programs first.
#
# usage: save_to_verdict.sh CHECKOUT [EXERCISE...]    (default: the core exercises of labs 02 to 05)
set -euo pipefail
here=$(cd "$(dirname "$0")/../.." && pwd)
other=$(cd "${1:?name another checkout}" && pwd)
shift
(($#)) || set -- {add,matmul,pi,threshold}_{cuda,kokkos}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export GPULAB_HISTORY=$work/history

milliseconds() {
  local start=${EPOCHREALTIME/[.,]/}
  "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && return 1; }
  echo $(((${EPOCHREALTIME/[.,]/} - start) / 1000))
}

# verdict CHECKOUT EXERCISE
verdict() {
  local solution
  solution=$(find "$1/solutions" -maxdepth 2 -name "$2.*")
  { cat "$solution" && echo "// save $RANDOM"; } >"$work/${solution##*/}"
  milliseconds "$1/gpulab" check "$2" --device sim --work "$work"
}

# comparison CHECKOUT LAB
comparison() {
  rm -rf "$1/build/kit/cache"
  milliseconds "$1/gpulab" compare "$2" --solutions --device sim
}

# The least of the rounds, since the first may build the lab.
row() {
  local ours=() theirs=() round
  for ((round = 0; round < ${ROUNDS:-3}; ++round)); do
    ours+=("$("$1" "$here" "$2")") theirs+=("$("$1" "$other" "$2")")
  done
  least() { printf '%s\n' "$@" | sort -n | head -n 1; }
  awk -v name="$1 $2" -v ours="$(least "${ours[@]}")" -v theirs="$(least "${theirs[@]}")" \
    'BEGIN { printf "%-26s %8d %9d %6.2f\n", name, ours, theirs, ours / theirs }'
}

printf '%-26s %8s %9s %6s\n' '' 'here, ms' 'other, ms' ratio
for exercise in "$@"; do row verdict "$exercise"; done
row comparison 02
