find_package(GTest REQUIRED)

# The program stridefill_<name>, from the sources that follow.
function(stridefill_test_program name)
  add_executable(stridefill_${name} ${ARGN})
  target_link_libraries(stridefill_${name} PRIVATE stridefill_test_harness)
  stridefill_warnings(stridefill_${name})
  # Optimising a test takes longer than running it. nvcc_wrapper objects to a second level.
  if(NOT "cuda" IN_LIST STRIDEFILL_BACKENDS)
    target_compile_options(stridefill_${name} PRIVATE -O0)
  endif()
  if(NOT name MATCHES "kokkos")
    target_compile_options(stridefill_${name} PRIVATE ${STRIDEFILL_HOST_ONLY_FLAG})
  endif()
endfunction()

# The test `name` runs what `filter` picks from stridefill_<program>. Labels may follow:
# `slow` for a test of more than about 15 seconds, and `large` for one that needs gigabytes.
# GoogleTest itself passes when a filter picks nothing.
function(stridefill_test name program filter)
  add_test(NAME ${name} COMMAND stridefill_${program} --gtest_filter=${filter})
  set_tests_properties(${name} PROPERTIES
    LABELS "${ARGN}" FAIL_REGULAR_EXPRESSION "Running 0 tests from")
endfunction()

# Lists a test that cannot be built as skipped, or stops if STRIDEFILL_EXPECT names its part.
function(stridefill_missing_part part reason)
  if(part IN_LIST STRIDEFILL_EXPECT)
    message(FATAL_ERROR "STRIDEFILL_EXPECT lists ${part}, but ${reason}.")
  endif()
  add_test(NAME interop.${part} COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: ${reason}.")
  set_tests_properties(interop.${part} PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
endfunction()

# A test for each backend of a program that takes its name, and exits with 77 if it has no device.
function(stridefill_test_each_backend name program)
  foreach(backend IN LISTS STRIDEFILL_BACKENDS ITEMS host)
    add_test(NAME interop.${name}.${backend} COMMAND ${program} ${backend})
    if(NOT backend IN_LIST STRIDEFILL_EXPECT)
      set_tests_properties(interop.${name}.${backend} PROPERTIES SKIP_RETURN_CODE 77)
    endif()
  endforeach()
endfunction()

# `backends` names those that the suites run on, beside "host". `extra_backends` holds the objects
# that add the tests' own to a program.
set(backends ${STRIDEFILL_BACKENDS})
set(extra_backends "")
# The GPU kernels on the host. This needs the library's internals, which a shared one hides.
if(STRIDEFILL_HAS_KOKKOS AND NOT BUILD_SHARED_LIBS AND NOT STRIDEFILL_HAS_GPU_SPACE)
  find_package(Boost CONFIG QUIET COMPONENTS context)
  if(TARGET Boost::context)
    add_library(stridefill_test_grid OBJECT harness/simulated_gpu/grid32.cpp
      harness/simulated_gpu/grid64.cpp harness/simulated_gpu/lockstep.cpp)
    target_include_directories(stridefill_test_grid PRIVATE "${PROJECT_SOURCE_DIR}" .)
    target_link_libraries(stridefill_test_grid PRIVATE stridefill::kokkos Boost::context)
    target_compile_options(stridefill_test_grid PRIVATE -O1)
    stridefill_warnings(stridefill_test_grid)
    set(extra_backends $<TARGET_OBJECTS:stridefill_test_grid>)
    list(APPEND backends grid32 grid64)
  else()
    stridefill_missing_part(boost_context "Boost.Context, on which the GPU kernels run here, was not found")
  endif()
endif()

foreach(folder harness core conformance host large compile interop fortran sparse docs consumers
               backends)
  add_subdirectory(${folder})
endforeach()
if(TARGET stridefill::kokkos)
  add_subdirectory(kokkos)
endif()
if(STRIDEFILL_HAS_OPENCL)
  add_subdirectory(opencl)
endif()
if(STRIDEFILL_HAS_MPI)
  add_subdirectory(mpi)
endif()
