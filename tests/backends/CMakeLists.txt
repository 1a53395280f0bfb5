stridefill_test_program(report_tests report_test.cpp)
stridefill_test(report report_tests *)
stridefill_test(report.without_opencl_driver report_tests *)
set_tests_properties(report.without_opencl_driver PROPERTIES
  ENVIRONMENT "OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/none")

stridefill_test(a_filter_that_picks_nothing_fails report_tests NoSuchTest)
set_tests_properties(a_filter_that_picks_nothing_fails PROPERTIES WILL_FAIL ON)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME include_rules
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_include_rules.py")
