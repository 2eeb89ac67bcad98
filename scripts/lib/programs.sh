# shellcheck shell=bash
# Builds the test programs and starts them. `cargo test --package` would resolve features anew and
# build everything again, and any call of Cargo would wait for a build in another step.

: "${scratch:?}" "${target:?}"

# Cargo's arguments for the programs, and the file that lists them once they are built.
build_flags=("${everything[@]:?}")
listing=$scratch/programs-debug

# What starts each test program.
launcher=()

# Lists a package's folder, a name and a path for each program. It builds the examples and the
# command too, for which `cargo build` would compile the library once more.
build_test_programs() {
    local draft=$listing.$BASHPID
    local pattern='"manifest_path":"\([^"]*\)/Cargo.toml".*"name":"\([^"]*\)","src_path"'
    pattern+='.*"profile":{[^}]*"test":true}.*"executable":"\([^"]*\)"'
    [[ ! -e $listing ]] || return 0
    cargo test "${build_flags[@]}" --no-run --message-format=json-render-diagnostics |
        sed -n "s|.*$pattern.*|\1\t\2\t\3|p" >"$draft" && mv "$draft" "$listing" || exit
}

# Prints the tests of the program $2 that the other arguments select, each after the name $1.
list_tests() {
    "$2" --list "${@:3}" | sed -n "s/^\(.*\): test$/$1 \1/p"
}

# Runs the test programs of the package in the folder $1 whose names match the pattern $2.
# The other arguments are theirs, and must select some test.
run_test_programs() {
    local package pattern=$2 folder name program tests found=
    package=$(cd "$1" && pwd -P)
    shift 2
    build_test_programs
    while IFS=$'\t' read -r folder name program; do
        [[ $folder == "$package" && $name =~ ^($pattern)$ ]] || continue
        tests=$(list_tests "$name" "$program" "$@")
        [[ -n $tests ]] || continue
        found=yes
        [[ " $* " != *ignored\ * ]] || echo "$tests" >>"$scratch/asked-for"
        say "Running $name${SKEL_BACKEND:+ on $SKEL_BACKEND}: $*"
        (cd "$folder" && CARGO_MANIFEST_DIR=$folder "${launcher[@]}" "$program" "$@" </dev/null) ||
            return
    done <"$listing"
    [[ -n $found ]] || { say "No test of $pattern in $package matches: $*" && return 1; }
}

# The tests that run on any backend. Those in `auto::` choose their own, and run in the `rayon` step.
run_suite() {
    run_test_programs . 'basics|suite' --skip auto:: "$@"
}

# The suite's ignored tests in these modules, whose needs the caller has met.
run_ignored() {
    run_test_programs . suite --ignored "$@"
}

# Prints the ignored tests that no step of this run has asked for.
unasked_tests() {
    local name program std
    # The tests of a procedural macro load the standard library from there.
    std=$(rustc --print target-libdir)
    build_test_programs
    touch "$scratch/asked-for"
    while IFS=$'\t' read -r _ name program; do
        LD_LIBRARY_PATH=$std DYLD_FALLBACK_LIBRARY_PATH=$std list_tests "$name" "$program" --ignored || exit
    done <"$listing" | sort -u | comm -23 - <(sort -u "$scratch/asked-for")
}
