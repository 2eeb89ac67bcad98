#!/usr/bin/env bash
# The `run` of the bundle that scripts/gpu-check builds: benchmark, tests and sanitizer on cuda:0.
set -uo pipefail
cd "$(dirname "$0")" || exit

small=()
case "$*" in
"") ;;
--small) small=(--small) ;;
*) echo "usage: run [--small]" >&2 && exit 2 ;;
esac

mkdir -p logs || exit
export SKEL_BACKEND=cuda:0 SKEL_CACHE=$PWD/cache SKEL_HISTORY=off SKEL_LANES=on

PATH=$PATH:/usr/local/cuda/bin
if nvcc=$(command -v nvcc); then
    # The toolkit has NVRTC too.
    toolkit=$(dirname "$(dirname "$(readlink -f "$nvcc")")")
    export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$toolkit/lib64:$toolkit/lib
fi

status=0
summary=

# Runs a command as the step $1, with its output in a log. It must end within $2 seconds of the
# script's start. A small run is for slow stand-ins, and has no such limits.
step() {
    local name=$1 left=$(($2 - SECONDS)) started=$SECONDS outcome=passed
    shift 2
    ((left > 0)) || left=1
    ((${#small[@]} == 0)) || left=0
    echo "==> $name"
    timeout --kill-after=2 "$left" "$@" >"logs/$name.log" 2>&1 </dev/null
    case $? in
    0) ;;
    124 | 137) outcome="FAILED: out of time" status=1 ;;
    *) outcome="FAILED: see $PWD/logs/$name.log" status=1 ;;
    esac
    [[ $outcome == passed ]] || tail -n 30 "logs/$name.log"
    summary+=$(printf '\n%-12s%5d s  %s' "$name" $((SECONDS - started)) "$outcome")
}

skip() {
    summary+=$(printf '\n%-12s%7s  SKIPPED: %s is not installed' "$1" "" "$2")
}

echo "skel $(<revision)"
bin/devices || exit
if ! SKEL_TEST_BACKENDS=cuda:0 bin/basics >logs/basics.log 2>&1; then
    cat logs/basics.log
    exit 1
fi

libraries=()
if [[ -n ${nvcc:-} ]]; then
    rm -f bin/libraries
    step nvcc 70 "$nvcc" -std=c++17 -O3 -arch=native libraries.cu -lcublas -lcufft -o bin/libraries
    [[ ! -e bin/libraries ]] || libraries=(--libraries bin/libraries)
else
    skip libraries nvcc
fi
step benchmark 200 bin/gpu "${small[@]}" "${libraries[@]}"

((${#small[@]} == 0)) || export SKEL_TEST_SMALL=1
step cuda 380 bin/cuda --include-ignored
for program in suite kernels; do
    step "$program" 380 "bin/$program"
done
step device 395 bin/suite --ignored device:: single:: one_process::
step sonar 410 env "CARGO_BIN_EXE_skel-sonar=$PWD/bin/skel-sonar" bin/sonar

if command -v compute-sanitizer >/dev/null; then
    sanitize=(env SKEL_TEST_SMALL=1 compute-sanitizer --error-exitcode 1 --tool)
    step memcheck 445 "${sanitize[@]}" memcheck bin/suite --test-threads=1 schedules:: blocks:: views:: tensor::
    step racecheck 475 "${sanitize[@]}" racecheck bin/suite --test-threads=1 schedules:: blocks::
else
    skip sanitizer compute-sanitizer
fi

echo "$summary"
echo
grep '^|' logs/benchmark.log
exit "$status"
