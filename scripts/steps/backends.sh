# shellcheck shell=bash
# The steps of scripts/test that run the suite once on each backend, and the tests of the drivers.

: "${everything:?}" "${target:?}"

STAND_IN="what the stand-in CUDA driver needs (Linux, g++ and NVRTC)"

# PoCL takes half a second for each program of these tests.
many_programs=(axes:: fourier::bits:: interop::{halves,vectors}:: irregular::{device,keys,segments,sorts}::
    loops::{forms,products,reductions,refusals,types,unseen}:: products::{items,shapes}::)

# PoCL has a cache of its own, and compiles each kernel a second time when asked for the binary.
require_pocl() {
    use_pocl || skip PoCL
    export SKEL_CACHE=off
}

require_stand_in() {
    use_stand_in || skip "$STAND_IN"
}

require_mock_opencl() {
    require_pocl
    use_mock_opencl || skip "what the OpenCL mock needs (Linux and g++)"
}

require_mpi() {
    [[ -n ${has_mpi:-} ]] || skip "Open MPI"
}

# Runs a command on rayon with every device that can be had, and tells the tests which those are.
on_rayon_beside_devices() {
    local present=sequential,rayon missing=
    if use_pocl; then present+=,opencl:0; else missing=PoCL; fi
    if use_stand_in; then present+=,cuda:0; else missing+="${missing:+ and }$STAND_IN"; fi
    SKEL_BACKEND=rayon SKEL_TEST_BACKENDS=$present SKEL_CACHE=off "$@"
    [[ -z $missing ]] || skip "$missing"
}

run_suite_on_cpu() {
    run_suite
    run_ignored cpu:: single:: one_process::
}

run_suite_on_device() {
    run_suite "$@"
    run_ignored device:: single:: one_process:: "$@"
}

# A team's shares follow all threads' work, and `basics` expects no rows to move.
run_suite_on_team() {
    run_test_programs . basics --test-threads=1
    run_test_programs . suite --skip auto::
    run_ignored one_process:: only_halos_travel
}

run_suite_in_lanes() {
    export SKEL_BACKEND=rayon SKEL_LANES=$1
    run_suite_on_cpu
    run_test_programs . suite auto::
    run_test_programs tests/fuzz kernels
}

# Sets the launcher to $1 ranks on this machine, which talk through $2.
use_ranks() {
    require_mpi
    say "Ranks: $1, through $2"
    # shellcheck disable=SC2034 # scripts/lib/programs.sh reads it.
    launcher=(mpirun --allow-run-as-root --oversubscribe --bind-to none --timeout 600 -n "$1"
        --mca pml ob1 --mca btl "self,$2" --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo
        --mca mpi_yield_when_idle 1)
}

# A single rank has no halos.
run_suite_on_ranks() {
    use_ranks "$@"
    run_suite --test-threads=1 --quiet
    (($1 == 1)) || run_ignored only_halos_travel
}

step_devices() {
    require_mock_opencl
    require_stand_in
}

step_sequential() {
    SKEL_BACKEND=sequential run_suite_on_cpu
}

run_everything_once() {
    cargo test "${everything[@]}" --no-fail-fast
    run_ignored cpu:: single:: one_process::
}

step_rayon() {
    on_rayon_beside_devices run_everything_once
}

step_lanes() {
    run_suite_in_lanes avx2
}

step_opencl() {
    require_pocl
    SKEL_BACKEND=opencl run_suite_on_device "${many_programs[@]/#/--skip=}"
}

step_opencl-rest() {
    require_pocl
    SKEL_BACKEND=opencl run_test_programs . suite --include-ignored "${many_programs[@]}"
}

step_cuda() {
    require_stand_in
    SKEL_BACKEND=cuda run_suite_on_device
}

# From an empty history, so that the first calls of every kernel are timed.
step_auto() {
    require_pocl
    require_stand_in
    export SKEL_BACKEND=auto
    run_suite
    run_ignored one_process::
}

step_team() {
    require_stand_in
    SKEL_BACKEND=cuda:0+cuda:1 SKEL_STAND_IN_DEVICES=2 run_suite_on_team
}

step_ranks() {
    SKEL_BACKEND=mpi:rayon run_suite_on_ranks 2 vader
}

step_endings() {
    local ending started log=$target/ending.log
    use_ranks 4 vader
    build_test_programs
    for ending in panic kill desync return; do
        say "Expecting the job to fail, as one rank ends by: $ending"
        started=$SECONDS
        if SKEL_BACKEND=mpi:rayon SKEL_TEST_ENDING=$ending run_ignored ends_early &>"$log" ||
            ((SECONDS - started > 20)) || ! grep -q 'running 1 test' "$log"; then
            cat "$log"
            return 1
        fi
    done
}

step_drivers() {
    require_pocl
    SKEL_BACKEND=opencl POCL_DEVICES="pthread pthread" POCL_MAX_WORK_GROUP_SIZE=32 \
        run_test_programs skel-opencl '.*' --ignored
    require_stand_in
    SKEL_BACKEND=cuda SKEL_STAND_IN_DEVICES=2 run_test_programs skel-cuda '.*' --ignored \
        --skip a_grid_may_exceed_32_bits
}

# The stand-in runs each of 2³² threads.
step_wide-grid() {
    require_stand_in
    SKEL_BACKEND=cuda run_test_programs skel-cuda '.*' --ignored a_grid_may_exceed_32_bits
}

step_mock-cuda() {
    require_stand_in
    SKEL_BACKEND=cuda run_ignored stand_in::
}

step_mock-opencl() {
    require_mock_opencl
    SKEL_BACKEND=opencl run_ignored mock_opencl::
}

step_mock-mpi() {
    require_mpi
    require_mock_opencl
    use_mock_mpi || skip "what the MPI mock needs (Linux and g++)"
    run_ignored mock_mpi:: --test-threads=1
}

# Only root can give a file to another user.
step_root() {
    if ((EUID != 0)); then
        launcher=(sudo --non-interactive)
        "${launcher[@]}" true || skip "a way to be root without a password"
    fi
    run_test_programs skel-gpu skel_gpu --ignored another_user_owns
}
