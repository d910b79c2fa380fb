#!/usr/bin/env bash
# Fetches and builds Kokkos. Which Kokkos is decided in grader/pipeline/compile/kokkos_choice.cpp.
# Each step works in a scratch folder and renames it last, so an interrupted step is just redone.
#
# usage: kokkos.sh DEPS offers FILE         lists apt's source packages as NAME=VERSION, newest first
#        kokkos.sh DEPS fetch WHAT SOURCES  unpacks one of those, an archive or a folder
#        kokkos.sh DEPS build SOURCES FOLDER CXX NVCC NAME...   builds openmp or sm_NN in FOLDER/NAME
# A step that fails gives the exit status 1. With 3, the user has refused or interrupted it.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
# shellcheck source=common/setup/steps.sh
. "$root/common/setup/steps.sh"
# shellcheck source=common/setup/kokkos_3.sh
. "$root/common/setup/kokkos_3.sh"
work_in "$1"
download=$deps/kokkos-download

list_offers() {
  rm -rf "$download"
  # Debian's newer suites have newer releases.
  use_own_apt_lists "$download" deb-src testing unstable
  versions_of() { apt-cache "${apt_options[@]}" showsrc --only-source "$1" | sed -n "s/^Version: /$1=/p"; }
  # Trilinos holds an old Kokkos. The oldest one is that of this machine's own suite.
  { versions_of kokkos | sort -urV && versions_of trilinos | sort -V | sed -n 1p; } >"$1" || true
}

offers() {
  : >"$1"
  command -v apt-get >/dev/null || return 0
  confirm "download Kokkos's sources from the distribution (2 MB, or 170 MB for version 3.4)"
  try_step "looking for Kokkos's sources" kokkos-offers.log list_offers "$1"
}

unpack() {
  local what=$1 unpacked=$download/unpacked only=() found
  rm -rf "$unpacked" "$download"/*.orig.tar.*
  mkdir -p "$unpacked"
  if [[ ! -e $what ]]; then
    use_own_apt_lists "$download"
    (cd "$download" && apt-get "${apt_options[@]}" source --only-source --download-only "$what")
    [[ $what != trilinos=* ]] || only=('*/packages/kokkos/*')
    what=$(printf '%s\n' "$download"/*.orig.tar.* | grep -v '[.]asc$')
  fi
  if [[ -d $what ]]; then cp -R "$what/." "$unpacked"; else (cd "$unpacked" && cmake -E tar xf "$what" "${only[@]}"); fi
  # An archive has its sources some folders down.
  found=$(find "$unpacked" -path '*/cmake/kokkos_arch.cmake' -printf '%h' -quit)
  mv "$(dirname "${found:-$unpacked/cmake}")" "$2"
}

fetch() {
  shown_lines=2 try_step "fetching $1" "kokkos-source.log" unpack "$@"
  ((step_status == 0)) || exit 1
}

# Prints Kokkos's name for an architecture such as sm_75.
kokkos_arch_name() {
  local name
  name=$(sed -n "s/^ *check_cuda_arch(\([A-Z0-9]*\) *$1)/\1/Ip" "$sources/cmake/kokkos_arch.cmake")
  if [[ -z $name ]] && ! is_kokkos_3 "$sources"; then
    echo "This Kokkos does not know the architecture $1. Name a later one with ./gpulab setup --kokkos" >&2
    return 1
  fi
  echo "${name:-AMPERE86}"
}

build_kokkos() {
  # Kokkos's wrapper for nvcc splits paths at spaces, so all that it is given lies in a plain one.
  local name=$1 work arch
  work=$(mktemp -d /tmp/gpulab-kokkos-XXXXXX)
  # shellcheck disable=SC2064 # the variable is gone by then
  trap "rm -rf $work" EXIT
  local source=$work/source
  cp -R "$sources/" "$source"
  # The libraries only allocate, copy and start kernels, so they need little optimising.
  local options=(-DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="-O1 -ftree-vectorize -DNDEBUG"
    -DKokkos_ENABLE_SERIAL=ON -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_POSITION_INDEPENDENT_CODE=ON "-DCMAKE_CXX_COMPILER=$cxx")
  if is_kokkos_3 "$source"; then
    adapt_kokkos_3 "$source"
    options+=(-DCMAKE_CXX_STANDARD=17)
  else
    # Most tutorials and programs still use names such as HostMirror, which 5 leaves out by default.
    options+=(-DKokkos_ENABLE_DEPRECATED_CODE_4=ON -DKokkos_ENABLE_DEPRECATION_WARNINGS=OFF)
  fi
  # In one unit with the rest, gpulab/kokkos_abort.hpp could not replace it otherwise.
  find "$source" -path '*/core/src/impl/*.cpp' -exec sed -i 's/^void host_abort/[[gnu::weak]] &/' {} +
  if [[ $name == openmp ]]; then
    options+=(-DKokkos_ENABLE_OPENMP=ON)
  else
    ln -s "$(dirname "$(dirname "$nvcc")")" "$work/cuda"
    PATH=$work/cuda/bin:$PATH
    if [[ $cxx == *' '* ]]; then ln -s "$cxx" "$work/g++" && options+=("-DCMAKE_CXX_COMPILER=$work/g++"); fi
    # In older releases, this script splits CMake's own path at a space.
    sed -i 's/eval \$@/exec "$@"/' "$source/bin/kokkos_launch_compiler"
    # Kokkos asks the wrapper for its version with no architecture, and CUDA 12.4 rejects its default.
    sed -i "s/^default_arch=.*/default_arch=$name/" "$source/bin/nvcc_wrapper"
    # The simulator reads uncompressed PTX only.
    export NVCC_APPEND_FLAGS=--no-compress
    arch=$(kokkos_arch_name "$name")
    if is_kokkos_3 "$source"; then options+=(-DKokkos_ENABLE_CUDA_LAMBDA=ON "-DGPULAB_ARCH=$name"); fi
    options+=(-DKokkos_ENABLE_CUDA=ON "-DKokkos_ARCH_$arch=ON")
  fi
  configure_and_build() {
    cmake -S "$source" -B "$work/build" -G Ninja "-DCMAKE_INSTALL_PREFIX=$work/kokkos" "${options[@]}" "$@" &&
      cmake --build "$work/build" --parallel "$(nproc)"
  }
  # As one unit it builds several times as fast, unless two of its files have a name in common.
  configure_and_build -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 || configure_and_build -DCMAKE_UNITY_BUILD=OFF
  cmake --install "$work/build"
  # gpulab builds it again when these edits change.
  if is_kokkos_3 "$source"; then cp "$root/common/setup/kokkos_3.sh" "$work/kokkos/"; fi
  mkdir -p "$builds"
  rm -rf "$builds/.$name" "${builds:?}/$name"
  mv "$work/kokkos" "$builds/.$name"
  mv "$builds/.$name" "$builds/$name"
}

build() {
  local sources=$1 builds=$2 cxx=$3 nvcc=$4 name
  for name in "${@:5}"; do
    try_step "building Kokkos for $name" "kokkos-$name.log" build_kokkos "$name" &
  done
  wait
}

locked "${@:2}"
