stridefill_test_program(opencl_tests driver_spy.cpp limits_test.cpp opencl_test.cpp
  report_test.cpp)
target_link_libraries(stridefill_opencl_tests PRIVATE stridefill::opencl ${CMAKE_DL_LIBS})
target_compile_definitions(stridefill_opencl_tests PRIVATE CL_TARGET_OPENCL_VERSION=120)
stridefill_test(opencl opencl_tests OpenCl.*:OpenClLimits.*:OpenClReports.*:OpenClDeathTest.*)
stridefill_test(threads.opencl opencl_tests OpenClThreads.* threads)
stridefill_test(contexts.opencl opencl_tests OpenClSoak.* large)

find_program(STRIDEFILL_OCLGRIND oclgrind)
if(STRIDEFILL_OCLGRIND OR "oclgrind" IN_LIST STRIDEFILL_EXPECT)
  # Oclgrind reports what it finds, but does not change the exit status.
  function(stridefill_oclgrind_test name program filter)
    add_test(NAME oclgrind.${name} COMMAND "${STRIDEFILL_OCLGRIND}" --data-races --check-api
      $<TARGET_FILE:stridefill_${program}> --gtest_filter=${filter}/opencl)
    set_tests_properties(oclgrind.${name} PROPERTIES
      LABELS "oclgrind;slow" ENVIRONMENT STRIDEFILL_TEST_CASES=1000
      FAIL_REGULAR_EXPRESSION "Invalid |data race|Oclgrind - |OCLGRIND |divergence|SKIPPED")
  endfunction()
  stridefill_oclgrind_test(bounds conformance Property.NoCallReaches*)
  stridefill_oclgrind_test(blends opencl_tests OpenCl.ADestinationMayBeWriteOnly*)
endif()
