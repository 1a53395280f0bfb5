stridefill_test_program(conformance
  allocation_test.cpp
  any_operation_test.cpp
  arithmetic_test.cpp
  batch_test.cpp
  boundary_test.cpp
  copy_test.cpp
  fill_test.cpp
  fork_test.cpp
  halo_test.cpp
  identity_test.cpp
  index_check_test.cpp
  index_report_test.cpp
  indexed_test.cpp
  known_faults_test.cpp
  masked_test.cpp
  pack_test.cpp
  property_test.cpp
  refusal_test.cpp
  transfer_test.cpp
  wall_test.cpp)
target_sources(stridefill_conformance PRIVATE ${extra_backends})

foreach(backend IN LISTS backends)
  stridefill_test(conformance.${backend} conformance */${backend})
endforeach()
if("opencl" IN_LIST backends)
  # Building every kernel takes minutes on a CPU driver. The short run needs a few of them.
  set_tests_properties(conformance.opencl PROPERTIES LABELS slow)
  stridefill_test(conformance.opencl_short conformance KnownFault.*/opencl:Refusal.*/opencl)
endif()
stridefill_test(conformance.host conformance */host memory)
if("openmp" IN_LIST backends)
  # Shares that divide nothing evenly, however few cores there are.
  set_tests_properties(conformance.openmp PROPERTIES
    ENVIRONMENT "OMP_NUM_THREADS=5;OMP_WAIT_POLICY=passive;OMP_PROC_BIND=false")
endif()

# Against NumPy: numpy_<name>.py gives its cases to the program of <name>.cpp.
foreach(name pad calculate)
  add_executable(stridefill_${name} ${name}.cpp)
  target_link_libraries(stridefill_${name} PRIVATE stridefill::stridefill)
  target_compile_options(stridefill_${name} PRIVATE ${STRIDEFILL_HOST_ONLY_FLAG})
  stridefill_warnings(stridefill_${name})
endforeach()
find_program(STRIDEFILL_PYTHON python3 HINTS /usr/bin)
execute_process(COMMAND "${STRIDEFILL_PYTHON}" -c "import numpy" RESULT_VARIABLE failed ERROR_QUIET)
if(failed OR CMAKE_CROSSCOMPILING)
  stridefill_missing_part(numpy "no Python with NumPy was found that can start this build's programs")
else()
  foreach(name pad calculate)
    set(command "${STRIDEFILL_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/numpy_${name}.py"
      $<TARGET_FILE:stridefill_${name}>)
    stridefill_test_each_backend(numpy_${name} "${command}")
  endforeach()
endif()
