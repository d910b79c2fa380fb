# shellcheck shell=bash
# What the set-up's scripts share: their folder, how they talk to the user, and conda-forge.

say() { printf 'gpulab: %s\n' "$*" >&2; }

# Exit status 3 means that the kit or the machine failed, never the student.
give_up() {
  say "$@"
  exit 3
}

confirm() {
  say "the set-up will $1"
  [[ -t 0 && -z ${GPULAB_YES:-} ]] || return 0
  local answer
  read -rp 'Go on? [Y/n] ' answer || answer=no
  [[ $answer == '' || $answer == [Yy]* ]] || give_up "nothing was installed"
}

# Copies its input to a log, and shows Ninja's [done/total]: in place on a terminal, and in a pipe
# or a notebook as a line now and then.
show_progress() {
  local line shown=$SECONDS
  while IFS= read -r line; do
    printf '%s\n' "$line"
    [[ $line =~ ^\[[0-9]+/[0-9]+\] ]] || continue
    if [[ -t 2 ]]; then
      printf '\rgpulab: building %-12s' "${BASH_REMATCH[0]}" >&2
    elif ((SECONDS - shown >= ${GPULAB_PROGRESS_SECONDS:-10})); then
      say "building ${BASH_REMATCH[0]}"
      shown=$SECONDS
    fi
  done >"$1"
  if [[ -t 2 ]]; then printf '\r%30s\r' '' >&2; fi
}

# try_step WHAT LOG COMMAND...: leaves the exit status in $step_status. It cannot return it,
# because bash ignores `set -e` inside anything whose status is being tested.
try_step() {
  local what=$1 log="$logs/$2"
  shift 2
  [[ -z $what ]] || say "$what"
  set +e
  # Huge pages save a compiler most of its page faults.
  (set -e && GLIBC_TUNABLES=glibc.malloc.hugetlb=1 "$@") 2>&1 9>&- </dev/null | show_progress "$log"
  step_status=${PIPESTATUS[0]}
  set -e
  if ((step_status == 130 || step_status == 143)); then
    give_up "interrupted; run the same command again to go on from here"
  elif ((step_status)); then
    tail -n "${shown_lines:-25}" "$log" >&2
    say "${what:-building gpulab} failed; the whole log is $log"
  fi
}

step() {
  try_step "$@"
  ((step_status == 0)) || give_up "fix the cause above, and run the same command again"
}

# work_in FOLDER: what is fetched goes there, and the logs go beside it.
work_in() {
  deps=$1 logs=${1%/*}/logs
  if has_conda_toolchain; then PATH=$deps/toolchain/bin:$PATH; fi
}

# Runs a function while no other gpulab runs it for that folder.
locked() {
  # nvcc, the linker, the loader and CMake each take one of these for a separator or a quote.
  if [[ ${root:?}$deps == *[\"\$,:\;\\\`]* ]]; then
    give_up "the compilers cannot work in a path with any of \" \$ , : ; \\ \` in it. Move this folder"
  fi
  mkdir -p "$deps" "$logs" || give_up "cannot write in $deps; move to a folder of your own"
  exec 9>"$deps/$1.lock"
  flock -w 5 9 || { say "waiting for another gpulab to finish its set-up" && flock 9; }
  "$@"
  exec 9>&-
}

# use_own_apt_lists FOLDER [deb|deb-src SUITE...] sets $apt_options, with which apt keeps its lists
# in FOLDER: that needs no root, and changes nothing on the machine. Given a type, it also fetches
# the lists of the machine's own suites and, on Debian, of these.
# shellcheck disable=SC2016,SC1091 # the fields are apt's, not the shell's
use_own_apt_lists() {
  apt_options=(-o "Dir::Etc::sourcelist=$1/sources.list" -o "Dir::Etc::sourceparts=$1/lists/partial"
    -o "Dir::State::lists=$1/lists" -o "Dir::Cache=$1" -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=1)
  (($# > 1)) || return 0
  local release others=''
  release=$(. /etc/os-release && echo "${VERSION_CODENAME:-}")
  if grep -qx ID=debian /etc/os-release; then others=${*:3}; fi
  mkdir -p "$1/lists/partial"
  apt-get indextargets --no-release-info --format '$(CREATED_BY) $(REPO_URI) $(RELEASE) $(COMPONENT)' |
    awk -v type="$2" -v release="$release" -v others="$others" '$1 == "Packages" && index($3, release) == 1 {
      print type, $2, $3, $4
      if ($3 == release && $4 == "main") for (i = split(others, suites); i > 0; --i) print type, $2, suites[i], $4
    }' | sort -u >"$1/sources.list"
  apt-get "${apt_options[@]}" update || true # One unreachable source must not stop us.
}

find_conda() { command -v micromamba || command -v mamba || command -v conda || true; }

# conda_create NAME PACKAGE... An environment cannot be renamed into place, so a file ends it.
conda_create() {
  rm -rf "${deps:?}/$1"
  "$(find_conda)" create --yes --override-channels --channel conda-forge --prefix "$deps/$1" "${@:2}"
  touch "$deps/$1/complete"
}

has_conda() { [[ -e $deps/$1/complete ]]; }
has_conda_toolchain() { has_conda toolchain; }

# conda_nvcc NAME VERSION
conda_nvcc() {
  conda_create "$1" "cuda-version=$2" cuda-{nvcc-impl,cudart-dev,driver-dev,cccl,profiler-api} libcurand-dev
}

# Installs it, or installs it again if the list has grown.
provide_conda_toolchain() {
  local list=$root/common/setup/packages-conda.txt
  ! cmp -s "$list" "$deps/toolchain/complete" || return 0
  [[ -n $(find_conda) ]] || give_up "$1. Put micromamba or conda on the PATH, to take them from conda-forge"
  [[ $deps != *' '* ]] || give_up "conda-forge's g++ cannot work in a path with a space. Move this folder"
  confirm "install g++, CMake and the libraries from conda-forge into $deps, since $1"
  step "installing g++, CMake and the libraries" toolchain.log conda_create toolchain --file "$list"
  # conda-forge hides Archer under another name, so that it is not loaded unasked.
  install -D "$deps/toolchain/lib/libarcher.so.bak" "$deps/toolchain/archer/libarcher.so"
  cp "$deps/toolchain/lib/libomp.so" "$deps/toolchain/archer/"
  cp "$list" "$deps/toolchain/complete"
  work_in "$deps"
}
