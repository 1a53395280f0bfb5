stridefill_test_program(core_tests
  element_test.cpp
  overlap_test.cpp
  policy_test.cpp
  reshape_test.cpp
  value_test.cpp
  view_test.cpp)
stridefill_test(core core_tests * memory)
