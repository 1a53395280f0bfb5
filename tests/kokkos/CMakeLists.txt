stridefill_test_program(kokkos_tests kokkos_test.cpp own_space_test.cpp without_kokkos_header.cpp)
target_link_libraries(stridefill_kokkos_tests PRIVATE stridefill::kokkos)
stridefill_test(kokkos kokkos_tests *)

stridefill_test_program(kokkos_gpu_tests gpu_test.cpp)
target_link_libraries(stridefill_kokkos_gpu_tests PRIVATE stridefill::kokkos)
stridefill_test(kokkos.gpu kokkos_gpu_tests *)
if(extra_backends)
  target_sources(stridefill_kokkos_gpu_tests PRIVATE mock_hip_test.cpp simulated_gpu_test.cpp
    ${extra_backends})
  target_compile_definitions(stridefill_kokkos_gpu_tests PRIVATE STRIDEFILL_SIMULATES_GPU)
  target_include_directories(stridefill_kokkos_gpu_tests PRIVATE "${PROJECT_SOURCE_DIR}")
endif()

# These use the library's internals, which a shared one hides.
if(NOT BUILD_SHARED_LIBS)
  stridefill_test_program(kokkos_launch_tests launch_test.cpp mock_gpu_test.cpp)
  target_include_directories(stridefill_kokkos_launch_tests PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(stridefill_kokkos_launch_tests PRIVATE stridefill::kokkos)
  stridefill_test(kokkos.launch kokkos_launch_tests *)
endif()
