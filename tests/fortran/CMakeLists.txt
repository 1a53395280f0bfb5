if(NOT TARGET stridefill::fortran)
  stridefill_missing_part(fortran "the Fortran module is not built")
  return()
endif()

include(programs.cmake)
get_target_property(modules stridefill_fortran_objects Fortran_MODULE_DIRECTORY)
stridefill_fortran_host_tests(stridefill::fortran_host "${modules}")

add_executable(stridefill_fortran_test fortran_test.f90)
target_link_libraries(stridefill_fortran_test PRIVATE stridefill::fortran stridefill::stridefill)
stridefill_test_each_backend(fortran stridefill_fortran_test)
add_test(NAME interop.fortran.stops_without_stat COMMAND stridefill_fortran_test stop)
set_tests_properties(interop.fortran.stops_without_stat PROPERTIES
  PASS_REGULAR_EXPRESSION "stridefill::fill: .*0\\.5" FAIL_REGULAR_EXPRESSION failures)

add_executable(stridefill_fortran_device_test device_test.f90 checks.f90)
set_target_properties(stridefill_fortran_device_test PROPERTIES Fortran_MODULE_DIRECTORY device)
target_link_libraries(stridefill_fortran_device_test PRIVATE
  stridefill::fortran stridefill::stridefill)
stridefill_test_each_backend(fortran.device stridefill_fortran_device_test)

if(TARGET stridefill::mpi_fortran)
  add_executable(stridefill_fortran_exchange_test exchange_test.f90 checks.f90)
  set_target_properties(stridefill_fortran_exchange_test PROPERTIES
    Fortran_MODULE_DIRECTORY exchange)
  target_link_libraries(stridefill_fortran_exchange_test PRIVATE stridefill::mpi_fortran)
  foreach(ranks 1 4)
    stridefill_mpi_test(interop.fortran.exchange.${ranks} ${ranks} stridefill_fortran_exchange_test)
  endforeach()
else()
  stridefill_missing_part(mpi_fortran "MPI with the module mpi_f08 was not found")
endif()

# The module and its tests once more with flang, on the host-only library that is built already.
find_program(STRIDEFILL_FLANG NAMES flang-22 flang-21 flang-20 flang)
if(NOT STRIDEFILL_FLANG)
  stridefill_missing_part(flang "flang was not found (Debian: flang-22)")
  return()
endif()
set(project "${CMAKE_CURRENT_SOURCE_DIR}/other_compiler")
set(options
  "-DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}" "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}"
  "-DCMAKE_Fortran_COMPILER=${STRIDEFILL_FLANG}" "-Dhwy_DIR=${hwy_DIR}"
  "-DLIBRARY=$<TARGET_FILE:stridefill_host>")
add_test(NAME interop.fortran.flang COMMAND "${CMAKE_CTEST_COMMAND}"
  --build-and-test "${project}" flang --build-generator "${CMAKE_GENERATOR}" --build-noclean
  --build-options ${options} --test-command "${CMAKE_CTEST_COMMAND}" --output-on-failure)
set_tests_properties(interop.fortran.flang PROPERTIES LABELS slow)
if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
  add_test(NAME interop.fortran.refuses_another_compilers_header COMMAND "${CMAKE_COMMAND}"
    -S "${project}" -B wrong_header -G "${CMAKE_GENERATOR}" ${options}
    "-DSTRIDEFILL_FORTRAN_BINDING=${STRIDEFILL_FORTRAN_BINDING}")
  set_tests_properties(interop.fortran.refuses_another_compilers_header PROPERTIES
    PASS_REGULAR_EXPRESSION "does[ \n]+not[ \n]+belong")
endif()
