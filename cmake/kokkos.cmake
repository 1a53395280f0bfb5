# Evens out how Kokkos and Kokkos Kernels are packaged. Installed too, for stridefill's users.

# Debian 12's Kokkos::kokkos names an include folder that does not exist.
function(stridefill_repair_kokkos)
  get_target_property(imported Kokkos::kokkos IMPORTED)
  if(imported AND Kokkos_VERSION VERSION_LESS 4 AND Kokkos_INCLUDE_DIRS)
    set_property(TARGET Kokkos::kokkos PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${Kokkos_INCLUDE_DIRS})
  endif()
endfunction()

# Defines the target stridefill_kokkos_kernels if there is a Kokkos Kernels for the Kokkos in use.
# It looks only beside that Kokkos, since one from elsewhere would bring a second Kokkos with it.
macro(stridefill_find_kokkos_kernels)
  if(NOT TARGET Kokkos::kokkoskernels AND Kokkos_DIR)
    find_package(KokkosKernels QUIET NO_DEFAULT_PATH
                 PATHS "${KokkosKernels_ROOT}" "$ENV{KokkosKernels_ROOT}" "${Kokkos_DIR}/..")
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
