# shellcheck shell=bash
# The steps of scripts/test that read the source or build it.

: "${everything:?}" "${scratch:?}" "${target:?}"

step_fmt() {
    need_cargo fmt rustfmt || skip rustfmt
    cargo fmt --all --check
}

step_clippy() {
    need_cargo clippy clippy || skip clippy
    cargo clippy "${everything[@]}" --all-targets -- -D warnings
}

step_features() {
    local features check=(cargo check --target-dir "$target/features")
    for features in "" rayon opencl cuda rayon,opencl rayon,cuda opencl,cuda rayon,opencl,cuda \
        num-complex glam half image ndarray ${has_mpi:+mpi}; do
        say "Features: ${features:-none}"
        "${check[@]}" --package skel-rs --no-default-features --features "$features"
    done
    say "Features: cudarc/dynamic-linking, which any other crate may turn on"
    "${check[@]}" --package skel-cuda --lib --profile test --features cudarc/dynamic-linking
}

step_docs() {
    RUSTDOCFLAGS="${RUSTDOCFLAGS:-} -D warnings" cargo doc "${everything[@]}" --no-deps
}

step_shell() {
    need_command shellcheck || skip ShellCheck
    shellcheck --external-sources .ci/run scripts/{build-time,gpu-check,test,with-devices} \
        scripts/{lib,steps}/*.sh
}

step_cpp() {
    need_command cppcheck || skip Cppcheck
    cppcheck --quiet --error-exitcode=1 --language=c++ --std=c++17 --inline-suppr \
        --enable=warning,performance,portability tests/cuda-stand-in/{*.cpp,kernel.h} \
        tests/mock-*/*.cpp benches/peers/{cpp,ispc}/*.cpp
}

step_python() {
    need_python_tools || skip "Python with ruff, mypy and mpmath"
    ruff format --no-cache --check scripts
    ruff check --no-cache scripts
    mypy --config-file scripts/pyproject.toml --cache-dir "$target/mypy" scripts
    python scripts/coefficients.py --check
}

step_layers() {
    need_command python3 || skip Python
    python3 scripts/layers.py
}

step_links() {
    need_command python3 || skip Python
    python3 scripts/links.py
}

step_yaml() {
    need_python_tools || skip "Python with yamllint"
    yamllint --strict --config-data '{extends: default, rules: {line-length: {max: 100}}}' .github
}

step_build() {
    build_test_programs
}

step_api() {
    need_command python3 || skip Python
    step_docs
    build_test_programs
    python3 scripts/api.py "$target"
}

step_errors() {
    SKEL_BACKEND=sequential run_test_programs skel-macros errors --ignored
}

step_package() {
    need_command git || skip Git
    check_packages "$scratch/package"
}
