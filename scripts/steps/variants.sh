# shellcheck shell=bash
# The steps of scripts/test that run the suite in further ways.

: "${target:?}" "${scratch:?}" "${without_mpi:?}"

step_avx512() {
    grep -qsw avx512vl /proc/cpuinfo || skip_for_hardware AVX-512
    run_suite_in_lanes on
}

# The lanes of targets other than x86-64.
step_portable() {
    build_flags=(--target-dir "$target/portable" --test suite) listing=$scratch/programs-portable
    export SKEL_BACKEND=rayon SKEL_LANES=on SKEL_TEST_SMALL=1
    export RUSTFLAGS="${RUSTFLAGS:-} --cfg skel_portable_lanes"
    run_test_programs . suite
    run_ignored cpu:: single:: one_process::
}

# Miri interprets the `unsafe` code of storage, views and the portable lanes.
step_miri() {
    need_miri || skip "Miri, which needs rustup and a nightly Rust"
    local miri=(cargo +nightly miri test --target-dir "$target/miri" --package skel-core --test memory)
    export RUSTFLAGS="--cfg skel_portable_lanes"
    # Backends and summaries of kernels last as long as the process.
    MIRIFLAGS=-Zmiri-ignore-leaks "${miri[@]}" -- --skip padded_
    # `Lanes` in skel-kernel says why these cannot be validated. All other checks remain.
    MIRIFLAGS="-Zmiri-ignore-leaks -Zmiri-disable-validation" "${miri[@]}" -- padded_
}

run_optimised() {
    run_test_programs . suite
    run_ignored cpu:: single:: one_process::
    run_test_programs skel-sonar sonar
}

# Lane code is inlined, and its tests on constants are folded, only when it is optimised.
# Frames differ too, so the tests of sizes run on every backend.
step_release() {
    local backend
    # shellcheck disable=SC2034 # scripts/lib/programs.sh reads them.
    build_flags=("${without_mpi[@]}" --profile optimised --test suite --test sonar) \
        listing=$scratch/programs-optimised
    SKEL_LANES=avx2 SKEL_BACKEND=rayon run_optimised
    SKEL_LANES=on on_rayon_beside_devices run_optimised
    SKEL_LANES=on SKEL_BACKEND=rayon run_ignored offsets_have_more_than_32_bits
    SKEL_LANES=on SKEL_BACKEND=rayon run_test_programs skel-sonar sonar --ignored sweeps::
    SKEL_BACKEND=sequential run_test_programs . suite language::
    require_pocl
    for backend in sequential rayon opencl cuda; do
        SKEL_BACKEND=$backend run_test_programs . suite sizes::
    done
}

step_reverse() {
    require_stand_in
    export SKEL_BACKEND=cuda SKEL_STAND_IN_ORDER=reverse SKEL_STAND_IN_LAG=40
    run_suite_on_device
    run_test_programs skel-sonar '.*'
}

step_team-opencl() {
    require_pocl
    SKEL_BACKEND=opencl:0+opencl:1 POCL_DEVICES="pthread pthread" run_suite_on_team
}

step_clusters() {
    export SKEL_BACKEND=mpi:rayon
    run_suite_on_ranks 1 vader
    run_suite_on_ranks 3 tcp
    run_suite_on_ranks 4 vader
    SKEL_LANES=on run_splitting
    require_stand_in
    use_ranks 2 vader
    SKEL_BACKEND=mpi:cuda SKEL_STAND_IN_DEVICES=2 run_splitting
}

run_splitting() {
    run_test_programs . suite --test-threads=1 scale::
    run_ignored only_halos_travel
}

# The other tests in `device::` are too large for an interpreter.
run_suite_on_oclgrind() {
    run_suite
    run_ignored single:: one_process:: cache::device:: sizes::device::
}

# Oclgrind leaves the exit status alone, and reports on standard error.
step_oclgrind() {
    local log=$target/oclgrind.log
    use_oclgrind || skip Oclgrind
    export SKEL_BACKEND=opencl SKEL_TEST_SMALL=1 SKEL_CACHE=off
    { run_suite_on_oclgrind 2>&1 >&3 | tee "$log" >&2; } 3>&1
    if grep -Eq '^[[:space:]]+Kernel:|^Oclgrind|^OCLGRIND' "$log"; then
        say "Oclgrind has findings, which are also in $log."
        return 1
    fi
}

# Every `f32`, and dense samples of the rest. It makes the table of docs/math.md.
step_accuracy() {
    RUSTFLAGS="${RUSTFLAGS:-} -C target-cpu=native" CARGO_PROFILE_RELEASE_LTO=true \
        cargo test --target-dir "$target/accuracy" --release --package skel-kernel --test accuracy \
        -- --ignored --nocapture
}

# 5,000 random nests of loops, in batches that rustc can hold. It adds up their tallies.
step_nests() {
    local seed
    export SKEL_LANES=on SKEL_FUZZ_COUNT=0 SKEL_FUZZ_NESTS=250
    for ((seed = 0; seed < 5000; seed += SKEL_FUZZ_NESTS)); do
        SKEL_FUZZ_SEED=$seed RUSTFLAGS="${RUSTFLAGS:-} -A unused" \
            cargo test --target-dir "$target/nests" --package skel-fuzz nests -- --nocapture
    done >"$scratch/nests"
    awk -F ': ' '/^outermost loops/ { all[$2] += $3 } END { for (kind in all) print kind ": " all[kind] }' \
        "$scratch/nests" | sort
}
