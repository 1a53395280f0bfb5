set(absent "")
if(NOT STRIDEFILL_HAS_KOKKOS)
  list(APPEND absent kokkos*.hpp)
endif()
if(NOT STRIDEFILL_HAS_OPENCL)
  list(APPEND absent opencl.hpp)
endif()
stridefill_public_headers(include WITHOUT ${absent})

stridefill_component(backends SOURCES backends.cpp)
add_subdirectory(host)
list(TRANSFORM STRIDEFILL_BACKENDS TOUPPER OUTPUT_VARIABLE present)

if(STRIDEFILL_HAS_KOKKOS)
  list(APPEND present KOKKOS)
  stridefill_component(kokkos_backend KOKKOS SOURCES kokkos/host_spaces.cpp kokkos/lifetime.cpp)
  if("CUDA" IN_LIST present OR "HIP" IN_LIST present)
    target_sources(stridefill_kokkos_backend PRIVATE kokkos/gpu_space.cpp)
  endif()
endif()

if(STRIDEFILL_HAS_OPENCL)
  add_subdirectory(opencl)
endif()

list(TRANSFORM present PREPEND STRIDEFILL_WITH_)
set_source_files_properties(backends.cpp PROPERTIES COMPILE_DEFINITIONS
  "${present};STRIDEFILL_DEFAULT_BACKEND=\"${STRIDEFILL_DEFAULT_BACKEND}\"")
