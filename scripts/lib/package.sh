# shellcheck shell=bash
# Uses skel from outside its workspace, as a user would: packaged, through git, and installed.

# Prints the first block of Rust in the README.
readme_program() {
    awk '/^```/ && inside { exit } inside; /^```rust/ { inside = 1 }' README.md
}

# Makes the package $1 of the README's program, with the dependency on skel-rs that $2 describes.
write_dependent() {
    mkdir -p "$1/src"
    readme_program >"$1/src/main.rs"
    cp Cargo.lock "$1"
    cat >"$1/Cargo.toml" <<TOML
[package]
name = "dependent"
edition = "2024"

[dependencies]
skel-rs = { $2 }
TOML
}

# Unpacks every crate into the folder $1, and has Cargo take them for the registry's below there.
unpack_crates() {
    local archive name
    cargo package --quiet --workspace --allow-dirty --no-verify --target-dir "$1/packing"
    mkdir -p "$1/.cargo"
    echo '[patch.crates-io]' >"$1/.cargo/config.toml"
    for name in skel-rs skel-*; do
        archive=$(compgen -G "$1/packing/package/$name-[0-9]*.crate")
        mkdir "$1/$name"
        tar -xzf "$archive" -C "$1/$name" --strip-components=1
        ls "$1/$name"/{README.md,LICENSE-MIT,LICENSE-APACHE} >/dev/null
        echo "$name.path = \"$1/$name\"" >>"$1/.cargo/config.toml"
    done
}

# Commits the working tree, as it stands, to a new repository in the folder $1.
snapshot() {
    local git=(git --git-dir "$1" --work-tree . -c user.name=skel -c user.email=skel@localhost)
    git init --quiet --bare --initial-branch=main "$1"
    "${git[@]}" add --all
    "${git[@]}" commit --quiet --no-gpg-sign --no-verify --message Snapshot
}

# Runs the package in the folder $1 on the backend $2, and compares what it prints with the README.
run_dependent() {
    local printed
    printed=$(cd "$1" && SKEL_BACKEND=$2 cargo run)
    say "$printed"
    [[ $printed == *" on $2" ]] && grep -qF "${printed% on *}" README.md
}

# Runs the command that is installed under $1, in an empty folder.
run_installed() {
    local scenario=$PWD/scripts/brief.toml file
    mkdir "$1/empty"
    (cd "$1/empty" && "$1/bin/skel-sonar" simulate "$scenario")
    for file in signals.wav beams.csv bearings.png; do
        [[ -s $1/empty/sonar-out/$file ]]
    done
}

# $1 is a folder to make and work in.
check_packages() {
    local work=$1 url=file://$1/skel-snapshot.git
    mkdir "$work"
    export CARGO_TARGET_DIR=$work/target

    snapshot "$work/skel-snapshot.git"
    write_dependent "$work/from-git" "git = \"$url\""
    run_dependent "$work/from-git" rayon
    (cd "$work/from-git" && cargo install --debug --git "$url" skel-sonar --root "$work/by-git")
    # Cargo would keep a clone for each run's URL.
    rm -rf "${CARGO_HOME:-$HOME/.cargo}"/git/{db,checkouts}/skel-snapshot*

    unpack_crates "$work/packaged"
    write_dependent "$work/packaged/dependent" 'version = "0.1", features = ["opencl", "cuda"]'
    run_dependent "$work/packaged/dependent" sequential
    (cd "$work/packaged" && cargo install --debug --path skel-sonar --root "$work/by-package")

    # The command must need neither its source nor its build.
    rm -rf "$work/packaged" "$work/target"
    run_installed "$work/by-git"
    run_installed "$work/by-package"
}
