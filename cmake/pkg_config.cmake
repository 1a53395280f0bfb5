# Writes and installs a pkg-config file for each library.

# Appends to the list `libs` what links `target`'s dependencies, each after all that use it.
function(stridefill_append_dependencies target)
  get_property(items TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM items REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1")
  # Drops CMake's own markers, and flags that are meant for Kokkos's compiler launcher.
  list(FILTER items EXCLUDE REGEX "^(::@|\\$<|-D|$)")
  foreach(item IN LISTS items)
    set(flag "${item}")
    if(TARGET ${item})
      get_target_property(type ${item} TYPE)
      set(flag "$<TARGET_LINKER_FILE:${item}>")
      if(type STREQUAL "INTERFACE_LIBRARY")
        set(flag "")
      endif()
    elseif(NOT item MATCHES "^[-/]")
      set(flag "-l${item}")
    endif()
    list(REMOVE_ITEM libs "${flag}")
    list(APPEND libs ${flag})
    if(TARGET ${item})
      stridefill_append_dependencies(${item})
    endif()
  endforeach()
  set(libs ${libs} PARENT_SCOPE)
endfunction()

# Sets `libs` to what a program links after one of the two base libraries. An install holds one kind
# of library, so a static one's needs go in Libs, not in Libs.private.
function(stridefill_dependency_flags target)
  set(libs "")
  if(NOT BUILD_SHARED_LIBS)
    stridefill_append_dependencies(${target})
    if(target STREQUAL "stridefill" AND "hip" IN_LIST STRIDEFILL_BACKENDS)
      list(APPEND libs -lamdhip64) # hipcc adds it unasked, so Kokkos does not name it.
    elseif(target STREQUAL "stridefill" AND "sycl" IN_LIST STRIDEFILL_BACKENDS)
      # The kernels are finished when a program is linked.
      list(APPEND libs -fsycl -fsycl-device-code-split=per_kernel)
    endif()
    set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
    list(REMOVE_ITEM cxx_runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
    list(TRANSFORM cxx_runtime PREPEND -l REGEX "^[^-/]")
    list(APPEND libs ${cxx_runtime})
  endif()
  set(libs ${libs} PARENT_SCOPE)
endfunction()

# Describes `target`, if it is built, in a file with its name: stridefill-host.pc for
# stridefill_host. `requires` names the file of the library that it stands on, or is empty.
function(stridefill_pkg_config target requires description)
  if(NOT TARGET ${target})
    return()
  endif()
  set(libs "")
  if(NOT requires)
    stridefill_dependency_flags(${target})
  endif()
  list(JOIN libs " " libs)
  string(REPLACE _ - name ${target})
  file(RELATIVE_PATH to_headers
       "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  file(GENERATE OUTPUT "$<CONFIG>/${name}.pc" CONTENT "libdir=\${pcfiledir}/..
includedir=\${pcfiledir}/${to_headers}

Name: ${name}
Description: ${description}
Version: ${PROJECT_VERSION}
Requires: ${requires}
Cflags: -I\${includedir}
Libs: -L\${libdir} -l${target} ${libs}
")
  install(FILES "${PROJECT_BINARY_DIR}/$<CONFIG>/${name}.pc"
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

stridefill_pkg_config(stridefill "" "${PROJECT_DESCRIPTION}")
stridefill_pkg_config(stridefill_host "" "stridefill for host memory, without Kokkos or OpenCL")
stridefill_pkg_config(stridefill_fortran stridefill "stridefill's Fortran module")
stridefill_pkg_config(stridefill_fortran_host stridefill-host
                      "stridefill's Fortran module for host memory, without Kokkos or OpenCL")
# MPI's own flags come from its compiler wrappers.
stridefill_pkg_config(stridefill_mpi stridefill "stridefill's halo exchange")
stridefill_pkg_config(stridefill_mpi_fortran "stridefill-mpi stridefill-fortran"
                      "stridefill's halo exchange for Fortran")
stridefill_pkg_config(stridefill_mpi_host stridefill-host
                      "stridefill's halo exchange for host memory, without Kokkos or OpenCL")
stridefill_pkg_config(stridefill_mpi_fortran_host "stridefill-mpi-host stridefill-fortran-host"
                      "stridefill's halo exchange for Fortran and host memory")
