# shellcheck shell=bash
# Software devices. Each use_ function exports the variables that make its device
# the only one of its kind, or fails if the device cannot be had.

# shellcheck source=scripts/lib/install.sh
source scripts/lib/install.sh

target=${CARGO_TARGET_DIR:-target}
[[ $target == /* ]] || target=$PWD/$target

# No program is kept between runs, as the cache's key does not cover a changed stand-in or
# Oclgrind's options. The tests of the cache give it a folder of their own.
export SKEL_CACHE=${SKEL_CACHE:-off}
export SKEL_HISTORY=${SKEL_HISTORY:-off}

# Shows the OpenCL loader one driver: $1 names it and $2 is its library.
use_opencl_driver() {
    export OCL_ICD_VENDORS=$target/opencl-vendors/$1/
    mkdir -p "$OCL_ICD_VENDORS"
    [[ $(cat "$OCL_ICD_VENDORS$1.icd" 2>/dev/null) == "$2" ]] || echo "$2" >"$OCL_ICD_VENDORS$1.icd"
}

need_opencl_loader() {
    [[ $(PATH=$PATH:/sbin ldconfig -p 2>/dev/null) == *libOpenCL.so.1* ]] ||
        apt_install ocl-icd-libopencl1
}

pocl_icd=/etc/OpenCL/vendors/pocl.icd

need_pocl() {
    need_opencl_loader || return
    [[ -e $pocl_icd ]] || apt_install pocl-opencl-icd
}

use_pocl() {
    need_pocl || return
    use_opencl_driver pocl "$(<"$pocl_icd")"
}

find_oclgrind() {
    compgen -G '/usr/lib*/oclgrind/liboclgrind-rt-icd.so' ||
        compgen -G '/usr/lib/*/oclgrind/liboclgrind-rt-icd.so' ||
        compgen -G '/usr/lib*/liboclgrind-rt-icd.so'
}

need_oclgrind() {
    need_opencl_loader || return
    find_oclgrind >/dev/null || apt_install oclgrind
}

# Oclgrind's own launcher does not work with a loader that is opened at run time.
# Its check for uninitialised values stays off: it reports correct programs that replace
# a buffer or upload part of one, and crashes on any thread but the context's first.
use_oclgrind() {
    need_oclgrind || return
    use_opencl_driver oclgrind "$(find_oclgrind | head -n 1)"
    export OCLGRIND_DATA_RACES=1 OCLGRIND_CHECK_API=1
    # Its interpreter lacks some of what its optimiser emits, such as llvm.abs and 24-bit integers.
    export OCLGRIND_BUILD_OPTIONS=-cl-opt-disable
}

# Builds the stand-in's two libraries in the folder $1.
build_stand_in() {
    local from=tests/cuda-stand-in
    local compile=(g++ -std=c++17 -O1 -Wall -Wextra -fPIC -shared -pthread -z nodelete)
    say "Building the stand-in CUDA driver in $1"
    mkdir -p "$1" &&
        cp "$from"/{kernel,launch}.h "$1" &&
        "${compile[@]}" "$from"/{block,calls,compiler,copy,device,event,graph}.cpp \
            "$from"/{memory,module,order,sectors,settings}.cpp -o "$1/libcuda.so.1" -ldl &&
        ln -sf libcuda.so.1 "$1/libcuda.so" &&
        "${compile[@]}" "$from/nvrtc.cpp" -o "$1/libnvrtc.so.13" -L"$1" -lcuda -ldl &&
        ln -sf libnvrtc.so.13 "$1/libnvrtc.so" &&
        ln -sf "$nvrtc/libnvrtc.so.13" "$1/libnvrtc-real.so" &&
        touch "$1/built"
}

use_stand_in() {
    local folder
    folder=$target/cuda-stand-in/$(fingerprint tests/cuda-stand-in/* scripts/lib/devices.sh)
    [[ $OSTYPE == linux* ]] && need_command g++ && need_nvrtc || return
    [[ -e $folder/built ]] || build_stand_in "$folder" || return
    export LD_LIBRARY_PATH=$folder:$nvrtc${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

# Builds the library in the folder tests/$1 with the compiler $2, and prints its path.
# The other arguments are the linker's.
build_mock() {
    local from=tests/$1 compiler=$2 library draft
    shift 2
    library=$target/mocks/$(fingerprint "$from"/* scripts/lib/devices.sh)/lib${from##*/}.so
    draft=$library.$BASHPID
    if [[ ! -e $library ]]; then
        say "Building $library"
        mkdir -p "${library%/*}" &&
            "$compiler" -std=c++17 -O1 -Wall -Wextra -fPIC -shared -pthread -z nodelete \
                "$from"/*.cpp -o "$draft" "$@" &&
            mv "$draft" "$library" || return
    fi
    echo "$library"
}

# PoCL, and the library that tests put in front of it. That gets what it lacks from the loader.
use_mock_opencl() {
    [[ $OSTYPE == linux* ]] && need_command g++ && use_pocl || return
    SKEL_MOCK_OPENCL=$(build_mock mock-opencl g++ -Wl,--no-as-needed -l:libOpenCL.so.1 -ldl) &&
        export SKEL_MOCK_OPENCL
}

# Open MPI, and the library that tests put in front of it.
use_mock_mpi() {
    [[ $OSTYPE == linux* ]] && need_command g++ && need_mpi || return
    SKEL_MOCK_MPI=$(build_mock mock-mpi mpicxx) && export SKEL_MOCK_MPI
}
