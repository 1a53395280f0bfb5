find_package(GTest REQUIRED)

# The scenes, the oracle, and a `main` that holds a ScopeGuard.
add_library(stridefill_test_harness STATIC
  harness/backend_test.cpp
  harness/oracle.cpp
  harness/player.cpp
  harness/random_steps.cpp
  harness/scene.cpp)
target_include_directories(stridefill_test_harness PUBLIC .)
target_link_libraries(stridefill_test_harness PUBLIC stridefill::stridefill GTest::gtest hwy::hwy)
list(JOIN STRIDEFILL_EXPECT "," expected)
set_source_files_properties(harness/backend_test.cpp PROPERTIES
  COMPILE_DEFINITIONS STRIDEFILL_EXPECT="${expected}")
target_compile_options(stridefill_test_harness PRIVATE ${STRIDEFILL_HOST_ONLY_FLAG})
stridefill_warnings(stridefill_test_harness)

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

# The test `name` runs what `filter` picks from stridefill_<program>. Labels may follow.
function(stridefill_test name program filter)
  add_test(NAME ${name} COMMAND stridefill_${program} --gtest_filter=${filter})
  set_tests_properties(${name} PROPERTIES LABELS "${ARGN}")
endfunction()

# Checks that compile/<name>.cpp.in, built against `library`, fails with the messages it announces.
function(stridefill_compile_test name library)
  configure_file(compile/${name}.cpp.in ${name}.cpp COPYONLY)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  add_library(stridefill_${name} OBJECT EXCLUDE_FROM_ALL "${source}")
  target_link_libraries(stridefill_${name} PRIVATE ${library})
  set_target_properties(stridefill_${name} PROPERTIES
    EXPORT_COMPILE_COMMANDS OFF OPTIMIZE_DEPENDENCIES ON)
  add_test(NAME compile.${name} COMMAND "${CMAKE_COMMAND}" "-DBUILD_DIR=${CMAKE_BINARY_DIR}"
    -DTARGET=stridefill_${name} "-DSOURCE=${source}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/compile/expect_messages.cmake")
  set_tests_properties(compile.${name} PROPERTIES RESOURCE_LOCK build_folder)
endfunction()

stridefill_test_program(conformance
  conformance/allocation_test.cpp
  conformance/batch_test.cpp
  conformance/known_faults_test.cpp
  conformance/property_test.cpp
  conformance/refusal_test.cpp
  conformance/sweep_test.cpp)
stridefill_test_program(host_tests host/protected_page_test.cpp host/thread_test.cpp)
stridefill_test_program(large_tests large/size_test.cpp)

set(backends ${STRIDEFILL_BACKENDS})
# The GPU kernels on the host. This needs the library's internals, which a shared one hides.
if(STRIDEFILL_HAS_KOKKOS AND NOT BUILD_SHARED_LIBS AND NOT backends MATCHES "cuda|hip")
  add_library(stridefill_test_grid OBJECT harness/grid_backend.cpp)
  target_include_directories(stridefill_test_grid PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(stridefill_test_grid PRIVATE stridefill::kokkos)
  target_compile_options(stridefill_test_grid PRIVATE -O1)
  stridefill_warnings(stridefill_test_grid)
  foreach(program conformance host_tests large_tests)
    target_sources(stridefill_${program} PRIVATE $<TARGET_OBJECTS:stridefill_test_grid>)
  endforeach()
  list(APPEND backends grid)
endif()

foreach(backend IN LISTS backends)
  stridefill_test(conformance.${backend} conformance */${backend})
  stridefill_test(far_offsets.${backend} large_tests FarOffsets.*/${backend})
  stridefill_test(many_elements.${backend} large_tests ManyElements.*/${backend} large)
endforeach()
stridefill_test(conformance.host conformance */host memory)
stridefill_test(sizes.host large_tests */host)
if("openmp" IN_LIST backends)
  # Shares that divide nothing evenly, however few cores there are.
  set_tests_properties(conformance.openmp PROPERTIES
    ENVIRONMENT "OMP_NUM_THREADS=5;OMP_WAIT_POLICY=passive;OMP_PROC_BIND=false")
endif()

stridefill_test_program(core_tests
  core/overlap_test.cpp
  core/policy_test.cpp
  core/value_test.cpp
  core/view_test.cpp)
stridefill_test(core core_tests * memory)

stridefill_test(protected_pages host_tests ProtectedPages.* memory)
stridefill_test(threads.host host_tests Threads.* threads)

stridefill_compile_test(wrong_types stridefill::stridefill)

if(TARGET stridefill::kokkos)
  stridefill_test_program(kokkos_tests kokkos/kokkos_test.cpp)
  target_link_libraries(stridefill_kokkos_tests PRIVATE stridefill::kokkos)
  stridefill_test(kokkos kokkos_tests *)
  stridefill_compile_test(wrong_space stridefill::kokkos)
endif()

if(STRIDEFILL_HAS_OPENCL)
  stridefill_test_program(opencl_tests opencl/driver_spy.cpp opencl/opencl_test.cpp)
  target_link_libraries(stridefill_opencl_tests PRIVATE stridefill::opencl ${CMAKE_DL_LIBS})
  target_compile_definitions(stridefill_opencl_tests PRIVATE CL_TARGET_OPENCL_VERSION=120)
  stridefill_test(opencl opencl_tests OpenCl.*:OpenClDeathTest.*)
  stridefill_test(threads.opencl opencl_tests OpenClThreads.* threads)
  stridefill_test(contexts.opencl opencl_tests OpenClSoak.* large)

  find_program(STRIDEFILL_OCLGRIND oclgrind)
  if(STRIDEFILL_OCLGRIND OR "oclgrind" IN_LIST STRIDEFILL_EXPECT)
    # Oclgrind reports what it finds, but does not change the exit status.
    function(stridefill_oclgrind_test name program filter)
      add_test(NAME oclgrind.${name} COMMAND "${STRIDEFILL_OCLGRIND}" --data-races --check-api
        $<TARGET_FILE:stridefill_${program}> --gtest_filter=${filter}/opencl)
      set_tests_properties(oclgrind.${name} PROPERTIES
        LABELS oclgrind ENVIRONMENT STRIDEFILL_TEST_CASES=2000
        FAIL_REGULAR_EXPRESSION "Invalid |data race|Oclgrind - |OCLGRIND |divergence|SKIPPED")
    endfunction()
    stridefill_oclgrind_test(bounds conformance Property.NoCallReaches*)
    stridefill_oclgrind_test(blends opencl_tests OpenCl.ADestinationMayBeWriteOnly*)
  endif()
endif()

foreach(folder consumers docs interop sparse)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    add_subdirectory(${folder})
  endif()
endforeach()
