# shellcheck shell=bash
# Finds tools and installs the missing ones. Each function fails if its tool cannot be had.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/skel
nvrtc_version=13.0.88
nvdisasm_version=13.2.86

say() {
    printf '%s\n' "$*" >&2
}

# A short name for the contents of some files.
fingerprint() {
    cat "$@" | cksum | cut -d ' ' -f 1
}

# Installs Debian or Ubuntu packages.
apt_install() {
    command -v apt-get >/dev/null || return
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    say "Installing with apt-get: $*"
    if [[ -z ${apt_is_updated:-} ]]; then
        "${apt[@]}" update >&2 && apt_is_updated=1
    fi
    "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null
}

# A command whose Debian package has the same name.
need_command() {
    command -v "$1" >/dev/null || apt_install "$1"
}

# A cargo subcommand and the rustup component that provides it.
need_cargo() {
    cargo "$1" --version &>/dev/null || rustup component add "$2"
}

need_miri() {
    cargo +nightly miri --version &>/dev/null ||
        rustup component add --toolchain nightly miri rust-src ||
        rustup toolchain install nightly --profile minimal --component miri,rust-src
}

need_venv() {
    python3 -c 'import ensurepip, venv' &>/dev/null || apt_install python3 python3-venv
}

# Makes a Python environment in the folder $1 and runs pip install there on the other arguments.
pip_install() {
    local folder=$1
    shift
    [[ -e $folder/installed ]] && return
    need_venv || return
    say "Installing with pip into $folder: $*"
    python3 -m venv "$folder" &&
        "$folder/bin/pip" install --quiet --disable-pip-version-check "$@" >&2 &&
        touch "$folder/installed"
}

# Puts ruff, mypy and a Python with mpmath first on the path.
need_python_tools() {
    local folder
    folder=$cache/python-$(fingerprint scripts/requirements.txt)
    pip_install "$folder" --requirement scripts/requirements.txt || return
    PATH=$folder/bin:$PATH
}

# Sets `nvrtc` to the folder of NVIDIA's libnvrtc.
need_nvrtc() {
    local folder=$cache/nvrtc-$nvrtc_version
    pip_install "$folder" "nvidia-cuda-nvrtc==$nvrtc_version" || return
    nvrtc=$(echo "$folder"/lib/python*/site-packages/nvidia/cu13/lib)
    [[ -e $nvrtc/libnvrtc.so.13 ]]
}

# Puts NVIDIA's disassembler first on the path.
need_nvdisasm() {
    local folder=$cache/nvdisasm-$nvdisasm_version
    pip_install "$folder" "nvidia-cuda-nvdisasm==$nvdisasm_version" || return
    PATH=$(echo "$folder"/lib/python*/site-packages/nvidia/cu13/bin):$PATH
}

# Puts ISPC on the path. It comes from conda-forge where apt has none, as on Debian 12.
need_ispc() {
    local folder=$cache/ispc
    PATH=$PATH:$folder/bin
    need_command ispc && return
    command -v micromamba >/dev/null || return
    say "Installing with micromamba into $folder: ispc"
    micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge ispc >&2
}

# Open MPI, and the libclang with which the mpi crate reads its headers.
need_mpi() {
    command -v mpicc >/dev/null && command -v mpirun >/dev/null ||
        apt_install libopenmpi-dev openmpi-bin || return
    [[ $(PATH=$PATH:/sbin ldconfig -p 2>/dev/null) == *libclang[-.][0-9s]* ]] || apt_install libclang-dev
}
