# One program holds all the tests, and splits its ranks into smaller grids: a launch of mpiexec
# takes longer than most of them.
add_executable(stridefill_mpi_tests
  allocation_test.cpp c_calls.c c_test.cpp differing_rank_test.cpp graph.cpp heap_spy.cpp
  large_message_test.cpp main.cpp mesh_test.cpp mpi_spy.cpp problem.cpp random_problem.cpp ranks.cpp
  reduced.cpp refusal_test.cpp result_test.cpp safety_test.cpp sweep.cpp)
target_include_directories(stridefill_mpi_tests PRIVATE ..)
target_link_libraries(stridefill_mpi_tests PRIVATE stridefill::mpi GTest::gtest)
target_compile_options(stridefill_mpi_tests PRIVATE
  -O0 $<$<COMPILE_LANGUAGE:CXX>:${STRIDEFILL_HOST_ONLY_FLAG}>)
stridefill_warnings(stridefill_mpi_tests)

stridefill_mpi_test(mpi.host 12 stridefill_mpi_tests host --gtest_filter=-LargeMessage.*:LongUse.*)
stridefill_mpi_test(mpi.long_use 2 stridefill_mpi_tests host --gtest_filter=LongUse.*)
foreach(backend IN LISTS STRIDEFILL_BACKENDS)
  set(ranks 4)
  if(backend STREQUAL "opencl")
    set(ranks 2) # Each rank compiles the kernels for itself.
  endif()
  stridefill_mpi_test(mpi.${backend} ${ranks} stridefill_mpi_tests ${backend} 6
    --gtest_filter=Result.*:Mesh.*:Allocation.*:CInterface.*)
  if(NOT backend IN_LIST STRIDEFILL_EXPECT)
    set_tests_properties(mpi.${backend} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: ")
  endif()
endforeach()
if("opencl" IN_LIST STRIDEFILL_BACKENDS)
  set_tests_properties(mpi.opencl PROPERTIES LABELS slow)
endif()
stridefill_mpi_test(mpi.large_message 2 stridefill_mpi_tests host --gtest_filter=LargeMessage.*)
set_tests_properties(mpi.large_message PROPERTIES LABELS large)

# Planning needs no MPI, so this program never starts it.
add_executable(stridefill_mpi_planning_tests heap_spy.cpp planning_test.cpp)
target_link_libraries(stridefill_mpi_planning_tests PRIVATE
  stridefill_mpi_objects stridefill::host GTest::gtest_main)
target_compile_options(stridefill_mpi_planning_tests PRIVATE -O0 ${STRIDEFILL_HOST_ONLY_FLAG})
stridefill_warnings(stridefill_mpi_planning_tests)
add_test(NAME mpi.planning COMMAND stridefill_mpi_planning_tests)

include("${stridefill_SOURCE_DIR}/cmake/petsc.cmake")
if(TARGET PkgConfig::stridefill_petsc)
  add_executable(stridefill_petsc_tests graph.cpp main.cpp petsc_test.cpp ranks.cpp)
  target_include_directories(stridefill_petsc_tests PRIVATE ..)
  target_link_libraries(stridefill_petsc_tests PRIVATE
    stridefill::mpi GTest::gtest PkgConfig::stridefill_petsc)
  target_compile_options(stridefill_petsc_tests PRIVATE -O0 ${STRIDEFILL_HOST_ONLY_FLAG})
  stridefill_warnings(stridefill_petsc_tests)
  stridefill_mpi_test(mpi.petsc 12 stridefill_petsc_tests host)
else()
  stridefill_missing_part(petsc "PETSc was not found (Debian: libpetsc-real-dev)")
endif()
