#!/usr/bin/env bash
# try_route.sh ROUTE BUILD_FOLDER [PART...]
# Gets stridefill by one of the routes that users take, then builds and runs the consumer projects
# in a folder outside the checkout. Each PART is a target to try beside stridefill::stridefill.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
checkout=$(realpath "$here/../..")
route=$1 build=$2
parts=$(IFS=';' && echo "${*:3}")
one_simd_target=-DHWY_COMPILE_ONLY_STATIC # The library compiles sooner.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$here" "$work/projects"
cd "$work"

# consume PROJECT [CMAKE ARGUMENT...]
consume() {
  cmake -S "projects/$1" -B "$1" --no-warn-unused-cli "-DCMAKE_PREFIX_PATH=$work/prefix" \
    "-DPARTS=$parts" "${@:2}"
  cmake --build "$1"
  ctest --test-dir "$1" --output-on-failure --no-tests=ignore
}

install_and_move() {
  cmake --install "$build" --prefix "$work/first" >/dev/null
  mv first prefix
  if grep -rIlF -e "$checkout/" -e "$build" -e "$work/first" prefix; then
    echo "These installed files name a folder that a user does not have." && exit 1
  fi
}

pack() { cpack --config "$build/CPackConfig.cmake" -G "$1" -B "$work/packages"; }

case $route in
  install)
    install_and_move
    consume installed
    consume c
    ;;
  fortran | headers)
    install_and_move
    consume "$route"
    ;;
  tarball)
    pack TGZ
    mkdir prefix
    tar -xf packages/*.tar.gz -C prefix --strip-components=1
    consume installed
    ;;
  deb_and_pkg_config)
    pack DEB
    dpkg-deb --field packages/*.deb Depends | grep libhwy
    dpkg-deb --extract packages/*.deb root
    PKG_CONFIG_PATH=$(dirname "$(find "$work/root" -name stridefill.pc)")
    export PKG_CONFIG_PATH
    read -ra flags < <(pkg-config --cflags --libs stridefill)
    flags+=("-Wl,-rpath,$(pkg-config --variable=libdir stridefill)")
    "$CC" -std=c99 -pedantic-errors projects/programs/plain.c "${flags[@]}" -o from_c
    ./from_c
    c++ -std=c++17 projects/programs/plain.cpp "${flags[@]}" -o from_cpp
    ./from_cpp
    ;;
  symbols)
    # Every exported name must be ours, and must be declared in an installed header.
    install_and_move
    nm -DC --defined-only "$(find prefix -name libstridefill.so)" | cut -d' ' -f3- |
      sed -E 's/^(typeinfo( name)?|vtable) for //; s/(\[abi|[(<]).*//; s/::operator.*//' | sort -u >names
    grep -qx stridefill::version names
    while read -r name; do
      if [[ $name != stridefill[:_]* ]] || ! grep -rqw -- "${name##*[:~]}" prefix/include; then
        echo "Exported, but not public: $name" && exit 1
      fi
    done <names
    ;;
  # These two compile the library again, so each also tries one family of backends alone.
  subdirectory)
    CXXFLAGS=$one_simd_target consume embedded "-DSOURCE=$checkout" -DSTRIDEFILL_ENABLE_KOKKOS=OFF
    ;;
  fetch_content)
    commit=$(git -C "$checkout" rev-parse HEAD) || { echo "Skipped: not a git checkout." && exit 77; }
    CXXFLAGS=$one_simd_target consume embedded "-DREPOSITORY=file://$checkout" "-DCOMMIT=$commit" \
      -DSTRIDEFILL_ENABLE_OPENCL=OFF
    ;;
  *) echo "Unknown route: $route" >&2 && exit 2 ;;
esac
