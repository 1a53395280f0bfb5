# The scenes, the oracle, and a `main` that holds a ScopeGuard.
add_library(stridefill_test_harness STATIC
  backend_test.cpp
  boundary_oracle.cpp
  numbers.cpp
  oracle.cpp
  player.cpp
  random_arithmetic.cpp
  random_boundary.cpp
  random_steps.cpp
  scene.cpp)
target_include_directories(stridefill_test_harness PUBLIC ..)
target_link_libraries(stridefill_test_harness PUBLIC stridefill::stridefill GTest::gtest hwy::hwy)
if(TARGET stridefill_test_grid)
  target_link_libraries(stridefill_test_harness PUBLIC Boost::context)
endif()
stridefill_use_configuration(stridefill_test_harness)
target_compile_options(stridefill_test_harness PRIVATE ${STRIDEFILL_HOST_ONLY_FLAG})
stridefill_warnings(stridefill_test_harness)
