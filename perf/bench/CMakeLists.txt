find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# All but the command line and the schedule. The tests use this part too.
add_library(stridefill_bench_parts STATIC
  cases/array_syntax.cpp cases/boundary.cpp cases/case.cpp cases/case_setup.cpp
  cases/copy_cases.cpp cases/ghost_cases.cpp cases/layout.cpp cases/limit_case.cpp
  cases/one_thread_cases.cpp cases/own_cases.cpp cases/random_cases.cpp
  cases/random_ghost_cases.cpp cases/real_cases.cpp cases/suites.cpp cases/traffic.cpp
  peers/blocks.cpp peers/expert_ghost_loops.cpp peers/expert_loops.cpp peers/expert_nests.cpp
  peers/host_peers.cpp peers/implementation.cpp peers/own_calls.cpp peers/plain_write.cpp
  run/contest.cpp run/device.cpp run/timing.cpp run/workspace.cpp
  verify/oracle.cpp verify/verifier.cpp)
target_include_directories(stridefill_bench_parts PUBLIC .)
target_link_libraries(stridefill_bench_parts PUBLIC stridefill::stridefill PRIVATE hwy::hwy)
target_compile_definitions(stridefill_bench_parts PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_compile_options(stridefill_bench_parts PRIVATE ${STRIDEFILL_HOST_ONLY_FLAG})
stridefill_warnings(stridefill_bench_parts)

add_executable(stridefill-bench run/main.cpp run/runner.cpp run/schedule.cpp)
set_target_properties(stridefill-bench PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/perf")
target_link_libraries(stridefill-bench PRIVATE
  stridefill_bench_parts benchmark::benchmark CLI11::CLI11 nlohmann_json::nlohmann_json)
stridefill_use_configuration(stridefill-bench)
target_compile_options(stridefill-bench PRIVATE ${STRIDEFILL_HOST_ONLY_FLAG})
stridefill_warnings(stridefill-bench)
# Nothing in this file is timed, and optimising its parser takes half a minute.
if(NOT "cuda" IN_LIST STRIDEFILL_BACKENDS)
  set_source_files_properties(run/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()

if(TARGET stridefill::kokkos)
  # Only these files go through Kokkos's compiler.
  add_library(stridefill_bench_kokkos OBJECT
    peers/expert_ghost_lambdas.cpp peers/expert_lambdas.cpp
    peers/kokkos_copy_lambdas.cpp peers/kokkos_device.cpp peers/kokkos_fill_lambdas.cpp
    peers/kokkos_ghost_lambdas.cpp peers/kokkos_value_copies.cpp peers/kokkos_view_copies.cpp)
  target_include_directories(stridefill_bench_kokkos PRIVATE .)
  target_link_libraries(stridefill_bench_kokkos PRIVATE stridefill::kokkos)
  stridefill_warnings(stridefill_bench_kokkos)
  target_sources(stridefill_bench_parts PRIVATE peers/kokkos_peers.cpp)
  target_link_libraries(stridefill_bench_parts PRIVATE stridefill_bench_kokkos)
  target_compile_definitions(stridefill_bench_parts PUBLIC PERF_HAS_KOKKOS)
endif()
if(STRIDEFILL_HAS_KOKKOS_KERNELS)
  target_sources(stridefill_bench_kokkos PRIVATE
    peers/kokkos_kernels_peers.cpp peers/sparse_rows.cpp)
  target_link_libraries(stridefill_bench_kokkos PRIVATE stridefill::sparse)
  target_compile_definitions(stridefill_bench_parts PUBLIC PERF_HAS_KOKKOS_KERNELS)
endif()

if(STRIDEFILL_HAS_OPENCL)
  target_sources(stridefill_bench_parts PRIVATE peers/opencl_peers.cpp)
  target_link_libraries(stridefill_bench_parts PRIVATE stridefill::opencl)
  target_compile_definitions(stridefill_bench_parts PUBLIC PERF_HAS_OPENCL)
endif()

# Debian's libopencv-core-dev has no CMake package.
foreach(peer opencv lapack)
  if(peer IN_LIST STRIDEFILL_EXPECT)
    set(${peer}_required REQUIRED)
  endif()
endforeach()
find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 ${opencv_required})
find_library(OPENCV_CORE_LIBRARY opencv_core ${opencv_required})
if(OPENCV_INCLUDE_DIR AND OPENCV_CORE_LIBRARY)
  target_sources(stridefill_bench_parts PRIVATE peers/opencv_peer.cpp)
  target_include_directories(stridefill_bench_parts SYSTEM PRIVATE "${OPENCV_INCLUDE_DIR}")
  target_link_libraries(stridefill_bench_parts PRIVATE "${OPENCV_CORE_LIBRARY}")
  target_compile_definitions(stridefill_bench_parts PUBLIC PERF_HAS_OPENCV)
endif()
find_package(LAPACK QUIET ${lapack_required})
if(LAPACK_FOUND)
  target_link_libraries(stridefill_bench_parts PRIVATE LAPACK::LAPACK)
  target_compile_definitions(stridefill_bench_parts PUBLIC PERF_HAS_LAPACK)
endif()
