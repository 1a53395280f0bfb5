find_package(GTest REQUIRED)
add_executable(stridefill_bench_tests
  case_test.cpp expert_test.cpp timing_test.cpp verifier_test.cpp)
target_link_libraries(stridefill_bench_tests PRIVATE stridefill_bench_parts GTest::gtest_main)
stridefill_warnings(stridefill_bench_tests)
add_test(NAME perf.cases COMMAND stridefill_bench_tests)

foreach(module saved_runs programs options other_programs)
  add_test(NAME perf.${module}
           COMMAND "${STRIDEFILL_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${module}.py")
  set_tests_properties(perf.${module} PROPERTIES
    ENVIRONMENT "STRIDEFILL_COMPARE=${driver}" LABELS perf)
endforeach()
set_tests_properties(perf.cases PROPERTIES LABELS perf)
set_tests_properties(perf.programs PROPERTIES LABELS "perf;slow")
