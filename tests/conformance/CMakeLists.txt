stridefill_test_program(conformance
  allocation_test.cpp
  batch_test.cpp
  known_faults_test.cpp
  property_test.cpp
  refusal_test.cpp
  sweep_test.cpp)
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
