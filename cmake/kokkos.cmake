# Evens out how Kokkos and Kokkos Kernels are packaged. Installed too, for stridefill's users.
# The arguments of both macros go to find_package.

# Finds Kokkos, unless the target Kokkos::kokkos is there already.
macro(stridefill_find_kokkos)
  if(NOT TARGET Kokkos::kokkos)
    if(DEFINED CMAKE_CXX_EXTENSIONS)
      find_package(Kokkos ${ARGN} QUIET)
    else()
      # Kokkos 3 would warn, and force this into the cache.
      set(CMAKE_CXX_EXTENSIONS OFF)
      find_package(Kokkos ${ARGN} QUIET)
      unset(CMAKE_CXX_EXTENSIONS)
    endif()
  endif()
  # Debian 12's target names an include folder that does not exist.
  if(TARGET trilinos_kokkoscore AND Kokkos_VERSION VERSION_LESS 4 AND Kokkos_INCLUDE_DIRS)
    set_property(TARGET Kokkos::kokkos PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${Kokkos_INCLUDE_DIRS})
  endif()
endmacro()

# Defines the target stridefill_kokkos_kernels if there is a Kokkos Kernels for the Kokkos in use.
# Unless told where, it looks only beside that Kokkos: one from elsewhere would bring another Kokkos.
macro(stridefill_find_kokkos_kernels)
  if(NOT TARGET Kokkos::kokkoskernels AND Kokkos_DIR)
    find_package(KokkosKernels QUIET ${ARGN} NO_DEFAULT_PATH
                 PATHS ${KokkosKernels_ROOT} $ENV{KokkosKernels_ROOT} "${Kokkos_DIR}/..")
  endif()
  if(NOT TARGET stridefill_kokkos_kernels AND (TARGET Kokkos::kokkoskernels OR KokkosKernels_FOUND))
    add_library(stridefill_kokkos_kernels INTERFACE IMPORTED)
    if(TARGET Kokkos::kokkoskernels)
      target_link_libraries(stridefill_kokkos_kernels INTERFACE Kokkos::kokkoskernels)
    else()
      target_link_libraries(stridefill_kokkos_kernels INTERFACE ${KokkosKernels_LIBRARIES})
    endif()
    target_link_libraries(stridefill_kokkos_kernels INTERFACE Kokkos::kokkos)
  endif()
endmacro()
