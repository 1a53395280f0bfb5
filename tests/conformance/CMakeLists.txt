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
stridefill_test(conformance.host conformance */host memory)
if("openmp" IN_LIST backends)
  # Shares that divide nothing evenly, however few cores there are.
  set_tests_properties(conformance.openmp PROPERTIES
    ENVIRONMENT "OMP_NUM_THREADS=5;OMP_WAIT_POLICY=passive;OMP_PROC_BIND=false")
endif()
