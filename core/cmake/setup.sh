# shellcheck shell=bash
# Installing and building, for the launcher, tests/run and .ci/run.

# spar_pulse DOING [SECONDS]: copies its input, and says every ten seconds that the work goes on.
spar_pulse() {
  local line status step='' began=$SECONDS told=$SECONDS
  while :; do
    status=0
    IFS= read -r -t 1 line || status=$?
    printf '%s' "$line"
    ((status)) || echo
    # Above 128 the wait ran out, and below it the input did.
    ((status == 0 || status > 128)) || return 0
    [[ ! $line =~ ^\[([0-9]+)/([0-9]+)\] ]] || step=", step ${BASH_REMATCH[1]} of ${BASH_REMATCH[2]}"
    if ((SECONDS - told >= ${2:-10})); then
      told=$SECONDS
      echo "spar: still $1 after $((told - began))s$step" >&2
    fi
  done
}

# Installs the Debian packages that are missing. Each argument is PACKAGE=TEST, where TEST is a
# command to find, a <header> to include, or empty to ask dpkg.
spar_install() {
  local entry test missing=()
  for entry in "$@"; do
    test=${entry#*=}
    case $test in
      '<'*) echo "#include $test" | "${CC:-cc}" -E -x c - >/dev/null 2>&1 ;;
      '') ! command -v dpkg >/dev/null || dpkg -s "${entry%=}" 2>/dev/null | grep -q '^Status.* installed' ;;
      *) command -v "$test" >/dev/null ;;
    esac || missing+=("${entry%%=*}")
  done
  ((${#missing[@]})) || return 0

  local admin=()
  ((EUID == 0)) || admin=(sudo)
  if ! command -v apt-get >/dev/null || { ((EUID != 0)) && ! command -v sudo >/dev/null; }; then
    echo "spar: please install these, by their Debian names: ${missing[*]}" >&2
    exit 3
  fi
  echo "spar: installing ${missing[*]}" >&2
  # One unreachable third-party source fails the update, but need not fail the install.
  "${admin[@]}" apt-get update -qq >&2 </dev/null || true
  (
    set -o pipefail
    "${admin[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null |
      spar_pulse installing >/dev/null
  ) || {
    echo "spar: could not install ${missing[*]}" >&2
    exit 3
  }
}

spar_libraries=('libc6-dev=<stdio.h>' 'libjansson-dev=<jansson.h>' 'libcsv-dev=<csv.h>'
  'libxxhash-dev=<xxhash.h>' 'libstb-dev=<stb/stb_ds.h>' 'zlib1g-dev=<zlib.h>' 'libzip-dev=<zip.h>'
  'libexpat1-dev=<expat.h>' 'libxlsxwriter-dev=<xlsxwriter.h>' 'libutf8proc-dev=<utf8proc.h>'
  'libluajit-5.1-dev=<luajit-2.1/luajit.h>' 'libyajl-dev=<yajl/yajl_parse.h>'
  'libmicrohttpd-dev=<microhttpd.h>')

spar_install_for_build() {
  spar_install "gcc=${CC:-cc}" cmake=cmake ninja-build=ninja "${spar_libraries[@]}"
}

# spar_build SOURCE BUILD [CMAKE ARGUMENTS]: quiet unless it fails. It builds everything, or the
# targets that SPAR_TARGETS lists.
spar_build() {
  local top=$1 build=$2
  shift 2
  mkdir -p "$build"
  (
    set -o pipefail
    # Several commands may start at once, and only one may build.
    ! command -v flock >/dev/null || flock 9
    local log=$build/build.log generator=() targets
    read -ra targets <<<"${SPAR_TARGETS:-all}"
    # A build folder that was copied or moved with its checkout still points at the old place.
    if [[ -f $build/CMakeCache.txt ]] &&
      ! grep -qxF "CMAKE_HOME_DIRECTORY:INTERNAL=$top" "$build/CMakeCache.txt"; then
      rm -rf "$build"/{CMakeCache.txt,CMakeFiles,spar}
    fi
    if [[ ! -x $build/spar ]]; then
      spar_install_for_build
      echo "spar: building in $build" >&2
    elif [[ $top/core/cmake/needs.cmake -nt $build/spar ]]; then
      # An update may need a library that the last build did not.
      spar_install_for_build
    fi
    [[ -f $build/CMakeCache.txt ]] || generator=(-G Ninja)
    : >"$log"
    if { [[ -x $build/spar && $# == 0 ]] || cmake -S "$top" -B "$build" "${generator[@]}" "$@"; } &>>"$log" &&
      cmake --build "$build" --parallel "$(nproc)" --target "${targets[@]}" 2>&1 |
      spar_pulse building >>"$log"; then
      # Warnings in a user's own agent or game are worth seeing.
      grep -A4 'warning:' "$log" | grep -vE '^(\[[0-9/]+\]|--$)' >&2 || true
    else
      grep -vE '^(\[[0-9/ %]+\]|-- |/usr/bin/|ninja:|: &&)' "$log" >&2 || true
      echo "spar: the build failed; the whole log is $log" >&2
      exit 3
    fi
  ) 9>"$build/.lock" </dev/null
}
