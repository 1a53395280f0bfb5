# shellcheck shell=bash
# Installing Debian and Ubuntu packages. Sourced by the other scripts.

# What both lanes need, Kokkos aside.
# shellcheck disable=SC2034 # The other scripts use it.
packages=(
  g++ gfortran cmake ninja-build make pkgconf git file dpkg-dev libhwy-dev ocl-icd-opencl-dev
  pocl-opencl-icd libgtest-dev libbenchmark-dev libcli11-dev nlohmann-json3-dev libopencv-core-dev
  liblapack-dev libdlpack-dev libopenmpi-dev openmpi-bin python3-matplotlib python3-jinja2
  python3-numpy libboost-context-dev
)

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Says which of the named packages are missing, and installs those.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Install your system's equivalents of: $*" >&2
    return
  fi
  local package missing=()
  for package; do
    dpkg-query -Wf '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing missing packages: ${missing[*]}" >&2
  as_root apt-get -qq update >&2
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}
