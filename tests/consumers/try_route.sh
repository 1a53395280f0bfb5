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

# with_pkg_config PACKAGE PROGRAM COMPILER... builds and runs a program as a Makefile would.
with_pkg_config() {
  local flags
  read -ra flags < <(pkg-config --cflags --libs "$1")
  "${@:3}" "projects/programs/$2" "${flags[@]}" "-Wl,-rpath,$(pkg-config --variable=libdir "$1")" \
    -o "$2.out"
  "./$2.out"
}

use_pkg_config_files_in() {
  PKG_CONFIG_PATH=$(dirname "$(find "$1" -name stridefill.pc)")
  export PKG_CONFIG_PATH
}

pack() { cpack --config "$build/CPackConfig.cmake" -G "$1" -B "$work/packages"; }

case $route in
  install)
    install_and_move
    consume installed
    consume c
    consume any_target
    ;;
  fortran | headers)
    install_and_move
    consume "$route"
    ;;
  mpi)
    install_and_move
    use_pkg_config_files_in "$work/prefix"
    consume mpi
    with_pkg_config stridefill-mpi mpi.cpp "$MPICXX" -std=c++17
    if [[ $parts == mpi_fortran ]]; then
      consume mpi_fortran
      with_pkg_config stridefill-mpi-fortran mpi.f90 "$MPIFC"
    fi
    # The same on a machine without Kokkos or OpenCL.
    rm -rf mpi mpi_fortran
    host_only=(-DSUFFIX=_host '-DCMAKE_DISABLE_FIND_PACKAGE_'{Kokkos,OpenCL}'=ON')
    consume mpi "${host_only[@]}"
    with_pkg_config stridefill-mpi-host mpi.cpp "$MPICXX" -std=c++17
    if [[ $parts == mpi_fortran ]]; then
      consume mpi_fortran "${host_only[@]}"
      with_pkg_config stridefill-mpi-fortran-host mpi.f90 "$MPIFC"
    fi
    if { pkg-config --libs stridefill-mpi-host && readelf -d ./*.out mpi*/exchange; } |
      grep -iE 'lib(trilinos_)?kokkos|(-l|lib)OpenCL'; then
      echo "The host-only exchange needs these." && exit 1
    fi
    ;;
  tarball)
    pack TGZ
    mkdir prefix
    tar -xf packages/*.tar.gz -C prefix --strip-components=1
    consume installed
    ;;
  deb_and_pkg_config)
    command -v dpkg-deb || { echo "Skipped: this system has no dpkg-deb." && exit 77; }
    pack DEB
    dpkg-deb --field packages/*.deb Depends | grep libhwy
    dpkg-deb --extract packages/*.deb root
    use_pkg_config_files_in "$work/root"
    with_pkg_config stridefill plain.c "$CC" -std=c99 -pedantic-errors
    with_pkg_config stridefill plain.cpp c++ -std=c++17
    [[ $parts != fortran ]] || with_pkg_config stridefill-fortran plain.f90 "$FC"
    ;;
  host_only)
    install_and_move
    consume host_only -DCMAKE_DISABLE_FIND_PACKAGE_{Kokkos,OpenCL}=ON
    consume any_target -DCOMPONENT=host
    use_pkg_config_files_in "$work/prefix"
    with_pkg_config stridefill-host plain.c "$CC"
    [[ $parts != fortran ]] || with_pkg_config stridefill-fortran-host plain.f90 "$FC"
    if { pkg-config --libs stridefill-host && ldd ./*.out host_only/from_*; } |
      grep -iE 'lib(trilinos_)?kokkos|(-l|lib)OpenCL'; then
      echo "The host-only library needs these." && exit 1
    fi
    ;;
  shared_over_static_kokkos)
    cmake -S "$checkout" -B shared -DBUILD_SHARED_LIBS=ON -DSTRIDEFILL_BACKEND=host \
      "-DKokkos_DIR=$work/projects/static_kokkos" -DSTRIDEFILL_EXPECT=serial \
      -DSTRIDEFILL_BUILD_{TESTS,EXAMPLES,BENCHMARKS}=ON 2>&1 | tee log
    grep -q 'keeps a static Kokkos to itself' log
    grep -q 'default: host' log
    ;;
  kokkos_statics)
    consume kokkos_statics "-DSOURCE=$checkout"
    ;;
  symbols)
    # Every exported name must be ours, and must be declared in an installed header. The exceptions are
    # what the exchange's library shares: the work behind a batch, and marked parts of the C binding.
    install_and_move
    nm -DC --defined-only "$(find prefix -name libstridefill.so)" | cut -d' ' -f3- |
      sed -E 's/^(typeinfo( name)?|vtable) for //; s/(\[abi|[(<]).*//; s/::operator.*//' | sort -u >names
    grep -qx stridefill::without_adl::version names
    # A program that was linked with another minor version must fail to load.
    use_pkg_config_files_in "$work/prefix"
    version=$(pkg-config --modversion stridefill)
    for library in "$PKG_CONFIG_PATH"/../libstridefill*.so; do
      readelf -d "$library" | grep -F "soname: [${library##*/}.${version%.*}]"
    done
    while read -r name; do
      [[ $name != stridefill::detail::RecordedCalls::* ]] || continue
      if [[ $name == stridefill::c::* ]] &&
        grep -qE "STRIDEFILL_EXPORT.* ${name##*:}\b" "$checkout"/interop/c/*.hpp; then
        continue
      fi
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
