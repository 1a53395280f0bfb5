set(absent "")
if(NOT STRIDEFILL_HAS_KOKKOS)
  list(APPEND absent kokkos*.hpp)
endif()
if(NOT STRIDEFILL_HAS_OPENCL)
  list(APPEND absent opencl.hpp)
endif()
stridefill_public_headers(include WITHOUT ${absent})

stridefill_component(report SOURCES report.cpp)
target_compile_definitions(stridefill_report PRIVATE
  "STRIDEFILL_BUILD=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, build type $<CONFIG>\"")
add_subdirectory(host)
list(TRANSFORM STRIDEFILL_BACKENDS TOUPPER OUTPUT_VARIABLE present)

if(STRIDEFILL_HAS_KOKKOS)
  list(APPEND present KOKKOS)
  stridefill_component(kokkos_backend KOKKOS SOURCES kokkos/host_spaces.cpp kokkos/lifetime.cpp)
  if(STRIDEFILL_HAS_GPU_SPACE)
    target_sources(stridefill_kokkos_backend PRIVATE kokkos/gpu_space.cpp)
  endif()
  # SYCL compiles kernels at their first launch, a whole group at a time. As one group, ours take
  # minutes. The groups are made where the library, or a program with the static one, is linked.
  if("sycl" IN_LIST STRIDEFILL_BACKENDS)
    set(scope INTERFACE)
    if(BUILD_SHARED_LIBS)
      set(scope PRIVATE)
    endif()
    target_link_options(stridefill ${scope} -fsycl-device-code-split=per_kernel)
  endif()
endif()

set(opencl "")
if(STRIDEFILL_HAS_OPENCL)
  add_subdirectory(opencl)
  set(opencl OpenCL::OpenCL)
endif()

# Each of the two libraries has its own list of backends.
list(TRANSFORM present PREPEND STRIDEFILL_WITH_)
stridefill_component(backends INTO stridefill SOURCES backends.cpp LINK ${opencl})
target_compile_definitions(stridefill_backends PRIVATE
  ${present} STRIDEFILL_DEFAULT_BACKEND="${STRIDEFILL_DEFAULT_BACKEND}")
stridefill_component(host_only_backends INTO stridefill_host SOURCES backends.cpp)
target_compile_definitions(stridefill_host_only_backends PRIVATE STRIDEFILL_DEFAULT_BACKEND="host")
