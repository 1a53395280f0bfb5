stridefill_test_program(kokkos_tests kokkos_test.cpp)
target_link_libraries(stridefill_kokkos_tests PRIVATE stridefill::kokkos)
stridefill_test(kokkos kokkos_tests *)
