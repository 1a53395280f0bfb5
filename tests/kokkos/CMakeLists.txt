stridefill_test_program(kokkos_tests kokkos_test.cpp own_space_test.cpp without_kokkos_header.cpp)
target_link_libraries(stridefill_kokkos_tests PRIVATE stridefill::kokkos)
stridefill_test(kokkos kokkos_tests *)

# These use the library's internals, which a shared one hides.
if(NOT BUILD_SHARED_LIBS)
  stridefill_test_program(kokkos_launch_tests launch_test.cpp mock_gpu_test.cpp)
  target_include_directories(stridefill_kokkos_launch_tests PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(stridefill_kokkos_launch_tests PRIVATE stridefill::kokkos)
  stridefill_test(kokkos.launch kokkos_launch_tests *)
endif()
