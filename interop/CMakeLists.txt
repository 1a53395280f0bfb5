# The adapters are headers: each needs its library only in the programs that include it.
set(absent "")
if(NOT STRIDEFILL_HAS_KOKKOS_KERNELS)
  list(APPEND absent sparse*.hpp)
endif()
stridefill_public_headers(include WITHOUT ${absent})

add_subdirectory(c)
if(STRIDEFILL_HAS_FORTRAN)
  add_subdirectory(fortran)
endif()
if(STRIDEFILL_HAS_KOKKOS_KERNELS)
  add_subdirectory(sparse)
endif()
