if(NOT TARGET stridefill::fortran)
  stridefill_missing_part(fortran "the Fortran module is not built")
  return()
endif()

include(programs.cmake)
get_target_property(modules stridefill_fortran_objects Fortran_MODULE_DIRECTORY)
stridefill_fortran_host_tests(stridefill::fortran_host "${modules}")

stridefill_fortran_device_programs(stridefill::fortran stridefill::stridefill)
stridefill_test_each_backend(fortran.device stridefill_fortran_device_test)
stridefill_test_each_backend(fortran.offload stridefill_fortran_offload_test)

if(TARGET stridefill::mpi_fortran)
  stridefill_fortran_program(exchange exchange_test.f90 stridefill::mpi_fortran)
  foreach(ranks 1 4)
    stridefill_mpi_test(interop.fortran.exchange.${ranks} ${ranks} stridefill_fortran_exchange_test)
  endforeach()
else()
  stridefill_missing_part(mpi_fortran "MPI with the module mpi_f08 was not found")
endif()

# Held to Fortran 2008, gfortran is a compiler that the module cannot serve.
if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
  set(configure "${CMAKE_COMMAND}" -S "${stridefill_SOURCE_DIR}" -G "${CMAKE_GENERATOR}"
    "-DCMAKE_Fortran_COMPILER=${CMAKE_Fortran_COMPILER}" -DCMAKE_Fortran_FLAGS=-std=f2008
    "-Dhwy_DIR=${hwy_DIR}" -DSTRIDEFILL_ENABLE_KOKKOS=OFF -DSTRIDEFILL_ENABLE_OPENCL=OFF
    -DSTRIDEFILL_ENABLE_MPI=OFF)
  add_test(NAME interop.fortran.unfit_compiler.is_left_out COMMAND ${configure} -B left_out)
  set_tests_properties(interop.fortran.unfit_compiler.is_left_out PROPERTIES
    PASS_REGULAR_EXPRESSION "leaves the Fortran module out.*Generating done"
    FAIL_REGULAR_EXPRESSION "CMake Error")
  add_test(NAME interop.fortran.unfit_compiler.is_an_error_if_expected
           COMMAND ${configure} -B expected -DSTRIDEFILL_EXPECT=fortran)
  set_tests_properties(interop.fortran.unfit_compiler.is_an_error_if_expected PROPERTIES
    PASS_REGULAR_EXPRESSION "leaves the Fortran module out.*cannot build 'fortran'")
endif()

# The module and its tests once more with flang, on the host-only library that is built already.
# It builds from clean, since CMake does not rebuild a test when only a module has changed.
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
  --build-and-test "${project}" flang --build-generator "${CMAKE_GENERATOR}"
  --build-options ${options} --test-command "${CMAKE_CTEST_COMMAND}" --output-on-failure)
set_tests_properties(interop.fortran.flang PROPERTIES LABELS slow)
