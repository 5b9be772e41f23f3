# shellcheck shell=bash
# Sourced by the project's scripts: which Debian packages each job needs, and how to get those that are missing.
# shellcheck disable=SC2034 # the lists are for the scripts that source this file

packages_to_build=(gcc g++ libc6-dev cmake ninja-build pkg-config libxxhash-dev libbenchmark-dev libjson-c-dev zlib1g-dev)
packages_for_obj=(libtinyobjloader-dev)
packages_for_ply_and_stl=(libcgal-dev)
packages_for_gltf=(libtinygltf-dev libdraco-dev libglm-dev)
packages_for_fbx=(libassimp-dev)
packages_for_meshes=("${packages_for_obj[@]}" "${packages_for_ply_and_stl[@]}" "${packages_for_gltf[@]}"
    "${packages_for_fbx[@]}")
packages_for_peers=(libabsl-dev libbox2d-dev libbullet-dev libcgal-dev libembree-dev libfcl-dev libnanoflann-dev)
packages_to_build_tests=(libcmocka-dev libgmp-dev)
packages_to_emulate=(libsimde-dev)
packages_for_pages=(chromium nodejs npm)
packages_for_embedding=(binutils clang git jq)
packages_for_python=(python3-numpy)
packages_for_release_tests=("${packages_for_meshes[@]}" "${packages_to_emulate[@]}" "${packages_for_pages[@]}"
    "${packages_for_embedding[@]}" glmark2-data python3)
packages_to_lint=(clang clang-format clang-tidy git jq nodejs npm shellcheck)
packages_to_fuzz=(clang libclang-rt-dev)
packages_for_arm=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)
packages_for_other_cpus=(gcc-i686-linux-gnu libc6-dev-i386-cross gcc-s390x-linux-gnu libc6-dev-s390x-cross qemu-user)
packages_for_windows=(gcc-mingw-w64-x86-64-win32 clang wine wine64)

# Whether Debian has installed the package, or a program that is its whole point came from elsewhere.
has_package() {
    case $1 in
    nodejs) command -v node >/dev/null && return ;;
    ninja-build) command -v ninja >/dev/null && return ;;
    *) command -v "$1" >/dev/null && return ;;
    esac
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

# Without apt, libraries cannot be looked up by package, so CMake names those that it cannot find.
name_missing_programs() {
    local program missing=()
    for program in cmake ninja cc c++; do
        command -v "$program" >/dev/null || missing+=("$program")
    done
    ((${#missing[@]} == 0)) && return
    echo "Please install: ${missing[*]}. On Debian, all that is needed is: $*" >&2
    return 1
}

# require_packages PACKAGE...: installs those that are missing, and says so first. CAROM_INSTALL=no only names them.
require_packages() {
    if ! command -v apt-get >/dev/null; then
        name_missing_programs "$@"
        return
    fi
    local package missing=() as_root=(env)
    for package; do
        has_package "$package" || [[ " ${missing[*]-} " == *" $package "* ]] || missing+=("$package")
    done
    ((${#missing[@]} == 0)) && return
    ((EUID == 0)) || as_root=(sudo env)
    if [[ ${CAROM_INSTALL:-yes} == no ]] || ! command -v "${as_root[0]}" >/dev/null; then
        echo "These packages are missing. As root, run: apt-get install ${missing[*]}" >&2
        return 1
    fi
    echo "Installing the missing Debian packages: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2 </dev/null || echo "Going on with the package lists as they are." >&2
    local options=(-qq --no-install-recommends -o DPkg::Lock::Timeout=600 -o Dpkg::Use-Pty=0)
    # A CI machine is thrown away, so dpkg need not wait for the disk after each file.
    [[ ${CI:-} != true ]] || options+=(-o Dpkg::Options::=--force-unsafe-io)
    "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install "${options[@]}" "${missing[@]}" >&2 </dev/null
}

# The same for packages that the job can do without.
prefer_packages() {
    require_packages "$@" || echo "Going on without them." >&2
}

# build_preset ROOT PRESET [TARGET...]: configures and builds, with progress on a terminal and else only errors.
# It always configures, so that a package that was just installed is found.
build_preset() (
    local preset=$2 log
    cd "$1" || return
    shift 2
    local build=(cmake --build --preset "$preset")
    (($# == 0)) || build+=(--target "$@")
    [[ -d build ]] || echo "Building in $PWD/build; the first time takes a minute or two." >&2
    mkdir -p build
    local folder=$preset
    [[ $preset != quick && $preset != bench ]] || folder=release
    exec 8>"build/$folder.lock" # two may build at once, as in 'bench/run generate pile | bench/run pairs -'
    if command -v flock >/dev/null; then flock 8; fi
    if log=$(cmake --preset "$preset" 2>&1 </dev/null); then
        if [[ -t 2 ]]; then
            "${build[@]}" >&2 </dev/null
            return
        fi
        log=$("${build[@]}" 2>&1 </dev/null) && return
    fi
    echo "$log" >&2
    return 1
)
