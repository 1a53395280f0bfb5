# shellcheck shell=bash
# Installing Debian and Ubuntu packages. Sourced by the other scripts.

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
