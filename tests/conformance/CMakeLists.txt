stridefill_test_program(conformance
  allocation_test.cpp
  any_operation_test.cpp
  batch_test.cpp
  boundary_test.cpp
  copy_test.cpp
  fill_test.cpp
  halo_test.cpp
  identity_test.cpp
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
