stridefill_test_program(core_tests
  argument_lookup_test.cpp
  element_test.cpp
  many_channels_test.cpp
  overlap_test.cpp
  policy_test.cpp
  reshape_test.cpp
  temporary_test.cpp
  value_test.cpp
  view_test.cpp)
# These need the library's internals, which a shared one hides.
if(NOT BUILD_SHARED_LIBS)
  target_sources(stridefill_core_tests PRIVATE flat_job_test.cpp host_choice_test.cpp
    host_shares_test.cpp line_list_test.cpp
    planning_test.cpp row_lookahead_test.cpp staging_test.cpp tile_choice_test.cpp)
  target_sources(stridefill_core_tests PRIVATE grid_choice_test.cpp)
  target_include_directories(stridefill_core_tests PRIVATE "${PROJECT_SOURCE_DIR}")
endif()
stridefill_test(core core_tests * memory)
