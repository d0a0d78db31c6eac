# shellcheck shell=bash
# What tests/run, the benchmarks and .ci/run share. They run it from the top of the checkout.
# shellcheck source=core/cmake/setup.sh
source core/cmake/setup.sh

spar_install_python() {
  spar_install python3=python3
  python3 -c 'import ensurepip' 2>/dev/null || spar_install python3-venv=
  # A build makes the package's extension once it finds the headers.
  local headers
  headers=$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')
  [[ -f $headers/Python.h ]] || spar_install python3-dev=
}

# spar_python FOLDER REQUIREMENTS: makes a Python environment, or brings it up to date.
spar_python() (
  set -o pipefail
  # Several checks may want it at once, and only one may make it.
  exec 9<"$2"
  flock 9
  spar_install_python
  # An environment cannot be moved, so its place is part of what it was made from.
  local recipe
  recipe=$(pwd && cat "$2")
  [[ -f $1/recipe && $(<"$1/recipe") == "$recipe" ]] && return
  rm -f "$1/recipe"
  echo "spar: installing the Python packages of $2" >&2
  python3 -m venv --clear "$1"
  "$1/bin/pip" install -q --disable-pip-version-check -r "$2" | spar_pulse installing >&2
  echo "$recipe" >"$1/recipe"
)

# clang needs its own OpenMP and sanitizer runtimes, which carry its version in their names.
spar_install_clang() {
  spar_install clang=clang
  local version
  version=$(clang -dumpversion)
  spar_install "libomp-${version%%.*}-dev="
  [[ -n $(find "$(clang -print-resource-dir)/" -name 'libclang_rt.asan*') ]] ||
    spar_install "libclang-rt-${version%%.*}-dev="
}

spar_install_for_quick_tests() {
  spar_install_for_build
  spar_install 'libcunit1-dev=<CUnit/CUnit.h>' ccache=ccache
}

spar_install_for_engines() {
  spar_install godot3-server=godot3-server mono-mcs=mcs mono-runtime=mono libnewtonsoft-json5.0-cil=
}

spar_install_for_tests() {
  spar_install_for_quick_tests
  spar_install_for_engines
  spar_install g++=g++ pkg-config=pkg-config git=git chromium=chromium fonts-dejavu-core= \
    openmpi-bin=mpirun libopenmpi-dev=
  spar_install_clang
}
