# shellcheck shell=bash
# The steps of scripts/test that run whole programs: the examples, the benchmarks and the sonar.

: "${everything:?}" "${scratch:?}" "${target:?}" "${launcher[*]-}"

# Each example checks itself. `edges` draws a scene, and then reads its own result.
run_examples() (
    local example programs=$target/debug/examples
    build_test_programs
    cd "$(mktemp -d "$scratch/pictures.XXXXXX")" || exit
    "$programs/devices"
    for example in mandelbrot:48 raytrace:48 photons:20000 nbody:48 bicg:8 heat3d:12 shallow_water:64 \
        kmeans:2000 pagerank:500 sparse_cg:500 cells:2000; do
        "$programs/${example%:*}" "${example#*:}"
    done
    "$programs/edges"
    "$programs/edges" edges.png edges-of-edges.png
)

step_examples() {
    SKEL_LANES=on on_rayon_beside_devices run_examples
    SKEL_BACKEND=auto SKEL_CACHE=off run_examples
}

# At tiny sizes, the sonar benchmark checks each decomposition against plain Rust and draws its plots.
# That of `auto` only runs.
step_harness() {
    on_rayon_beside_devices cargo test "${everything[@]}" --bench sonar --bench auto \
        --bench iterators --bench products --bench fourier --bench loops
}

# Each peer of the CPU benchmark agrees with skel, in the widest instructions and in AVX2.
step_peers() {
    local lanes
    need_command g++ || skip g++
    need_ispc || skip ISPC
    for lanes in on avx2; do
        SKEL_BACKEND=rayon SKEL_LANES=$lanes cargo test "${everything[@]}" --bench peers
    done
}

step_sonar() {
    SKEL_BACKEND=sequential run_test_programs skel-sonar '.*'
    require_stand_in
    SKEL_BACKEND=cuda run_test_programs skel-sonar '.*'
    require_pocl
    SKEL_BACKEND=opencl run_test_programs skel-sonar '.*'
}

# Two whole programs write the same files on a team, within a budget and on a cluster.
step_scaling() {
    local backend file out=$target/scaling
    require_pocl
    build_test_programs
    rm -rf "$out"
    for backend in rayon rayon+opencl opencl@1M mpi:rayon; do
        [[ $backend != mpi:* ]] || use_ranks 3 vader
        export SKEL_BACKEND=$backend
        mkdir -p "$out/$backend"
        "${launcher[@]}" "$target/debug/examples/shallow_water" 100 "$out/$backend/water.png"
        # The beamformer's tables need more than the least budget.
        "${launcher[@]}" "$target/debug/skel-sonar" simulate scripts/brief.toml \
            --backend "${backend/1M/2M}" --out "$out/$backend"
        cmp "$out/rayon/water.png" "$out/$backend/water.png"
        # A lone device makes its noise by another decomposition, whose last bits differ.
        for file in signals.wav beams.csv; do
            [[ $backend == opencl* ]] || cmp "$out/rayon/$file" "$out/$backend/$file"
        done
    done
    cargo test "${everything[@]}" --bench ranks
}

# The examples and benchmarks check their results on CUDA, and NVRTC their use of registers.
step_registers() {
    local bench=(cargo test "${everything[@]}" --bench)
    require_stand_in
    export SKEL_BACKEND=cuda SKEL_STAND_IN_FORBID=spills SKEL_CACHE=off
    run_examples
    "${bench[@]}" gpu -- --small
    "${bench[@]}" peers
    "${bench[@]}" sonar -- base --backend cuda
    SKEL_STAND_IN_FORBID=local "${bench[@]}" gpu -- --small noisegen
}

# Counts what each schedule and its hand-written peer do, which needs no GPU.
step_schedules() {
    local cubins=$scratch/cubins
    require_stand_in
    need_nvdisasm || skip nvdisasm
    mkdir "$cubins"
    SKEL_STAND_IN_TRACE=$cubins SKEL_CACHE=off cargo test "${everything[@]}" --bench gpu -- --marked |
        python3 -B scripts/schedules.py "$cubins"
}
