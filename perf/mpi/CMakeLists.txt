find_package(CLI11 REQUIRED)

add_executable(stridefill_exchange_benchmark
  blocks.cpp contest.cpp grid.cpp hand_packed_blocks.cpp hand_packed_grid.cpp hand_packed_mesh.cpp
  main.cpp mesh.cpp own_exchanges.cpp subarray_peer.cpp)
target_link_libraries(stridefill_exchange_benchmark PRIVATE stridefill::mpi CLI11::CLI11)
target_compile_options(stridefill_exchange_benchmark PRIVATE ${STRIDEFILL_HOST_ONLY_FLAG})
stridefill_warnings(stridefill_exchange_benchmark)
# Optimising the parser takes long, and nothing that is timed lies in this file.
if(NOT "cuda" IN_LIST STRIDEFILL_BACKENDS)
  set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()

if(TARGET stridefill::kokkos)
  # Only this file goes through Kokkos's compiler.
  add_library(stridefill_exchange_kokkos OBJECT kokkos_peer.cpp)
  target_link_libraries(stridefill_exchange_kokkos PRIVATE stridefill::kokkos stridefill::mpi)
  stridefill_warnings(stridefill_exchange_kokkos)
  target_link_libraries(stridefill_exchange_benchmark PRIVATE stridefill_exchange_kokkos)
  target_compile_definitions(stridefill_exchange_benchmark PRIVATE PERF_HAS_KOKKOS)
endif()

include("${stridefill_SOURCE_DIR}/cmake/petsc.cmake")
if(TARGET PkgConfig::stridefill_petsc)
  target_sources(stridefill_exchange_benchmark PRIVATE petsc_peers.cpp)
  target_link_libraries(stridefill_exchange_benchmark PRIVATE PkgConfig::stridefill_petsc)
  target_compile_definitions(stridefill_exchange_benchmark PRIVATE PERF_HAS_PETSC)
endif()

if(STRIDEFILL_BUILD_TESTS)
  stridefill_mpi_test(perf.exchange 4 stridefill_exchange_benchmark
    --backend host --seconds 0 --quick)
endif()
