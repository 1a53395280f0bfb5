stridefill_public_headers(include)
stridefill_component(backends SOURCES backends.cpp host/host_backend.cpp host/host_work.cpp)
list(TRANSFORM STRIDEFILL_BACKENDS TOUPPER OUTPUT_VARIABLE present)

if(STRIDEFILL_HAS_KOKKOS)
  list(APPEND present KOKKOS)
  stridefill_public_headers(kokkos/include)
  stridefill_component(kokkos_backend KOKKOS SOURCES kokkos/host_spaces.cpp kokkos/lifetime.cpp)
  if("CUDA" IN_LIST present OR "HIP" IN_LIST present)
    target_sources(stridefill_kokkos_backend PRIVATE kokkos/gpu_space.cpp)
  endif()
endif()

if(STRIDEFILL_HAS_OPENCL)
  stridefill_public_headers(opencl/include)
  stridefill_component(opencl_backend LINK OpenCL::OpenCL SOURCES
    opencl/batch_table.cpp opencl/devices.cpp opencl/host_fallback.cpp opencl/opencl_backend.cpp
    opencl/programs.cpp opencl/queues.cpp opencl/status.cpp)
endif()

list(TRANSFORM present PREPEND STRIDEFILL_WITH_)
set_source_files_properties(backends.cpp PROPERTIES COMPILE_DEFINITIONS
  "${present};STRIDEFILL_DEFAULT_BACKEND=\"${STRIDEFILL_DEFAULT_BACKEND}\"")
