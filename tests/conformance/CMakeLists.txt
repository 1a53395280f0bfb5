stridefill_test_program(conformance
  allocation_test.cpp
  any_operation_test.cpp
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
  transfer_test.cpp)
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

# Ghost cells against numpy.pad.
add_executable(stridefill_pad pad.cpp)
target_link_libraries(stridefill_pad PRIVATE stridefill::stridefill)
target_compile_options(stridefill_pad PRIVATE ${STRIDEFILL_HOST_ONLY_FLAG})
stridefill_warnings(stridefill_pad)
find_program(STRIDEFILL_PYTHON python3 HINTS /usr/bin)
execute_process(COMMAND "${STRIDEFILL_PYTHON}" -c "import numpy" RESULT_VARIABLE failed ERROR_QUIET)
if(failed OR CMAKE_CROSSCOMPILING)
  stridefill_missing_part(numpy "no Python with NumPy was found that can start this build's programs")
else()
  set(command "${STRIDEFILL_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/numpy_pad.py"
    $<TARGET_FILE:stridefill_pad>)
  stridefill_test_each_backend(numpy_pad "${command}")
endif()
