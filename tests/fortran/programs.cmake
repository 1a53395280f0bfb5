# The tests that need no MPI. other_compiler/ builds them too.

# The program stridefill_fortran_<name>_test, linked with `library`. Compiler flags may follow.
function(stridefill_fortran_program name source library)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(target stridefill_fortran_${name}_test)
  add_executable(${target} "${here}/${source}" "${here}/checks.f90")
  set_target_properties(${target} PROPERTIES Fortran_MODULE_DIRECTORY ${name} LINKER_LANGUAGE Fortran)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:Fortran>:${ARGN}>")
  target_link_libraries(${target} PRIVATE ${library})
endfunction()

# The programs stridefill_fortran_device_test and _offload_test, which take a backend's name.
function(stridefill_fortran_device_programs library c_library)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  foreach(name device offload)
    stridefill_fortran_program(${name} ${name}_test.f90 "${library};${c_library}" -O2)
    target_sources(stridefill_fortran_${name}_test PRIVATE
      "${here}/device_memory.f90" "${here}/device_memory.c")
  endforeach()
endfunction()

# `library` is the module's library, and `modules` the folder of its .mod files.
function(stridefill_fortran_host_tests library modules)
  function(stridefill_fortran_test name source)
    stridefill_fortran_program(${name} ${source} ${library} ${ARGN})
    add_test(NAME interop.fortran.${name} COMMAND stridefill_fortran_${name}_test)
  endfunction()

  # gfortran 12 crashes on this plain procedure.
  check_source_compiles(Fortran "
    complex z(2)
    call s(z%im)
    contains
    subroutine s(a)
      real a(..)
    end subroutine
    end" STRIDEFILL_FORTRAN_PASSES_IMAGINARY_PARTS SRC_EXT f90)
  set(wrong_calls NOT_A_TARGET NOT_A_VIEW EXPRESSION VECTOR_SUBSCRIPT VECTOR_SUBSCRIPT_AT_ONCE
                  SOURCE_OF_ANOTHER_KIND DERIVED_TYPE)
  if(STRIDEFILL_FORTRAN_PASSES_IMAGINARY_PARTS)
    add_compile_definitions(PASSES_IMAGINARY_PARTS)
  else()
    list(APPEND wrong_calls IMAGINARY_PART)
  endif()
  if(NOT STRIDEFILL_FORTRAN_PASSES_IMAGINARY_PARTS OR CMAKE_Fortran_COMPILER_ID STREQUAL "IntelLLVM")
    list(APPEND wrong_calls PART_OF_A_COMPLEX_COMPONENT)
  endif()

  foreach(source fills_test.f90 copies_test.f90 halo_test.f90 messages_test.f90 types_test.f90
                 arithmetic_test.f90 compiler_faults_test.F90)
    string(REGEX REPLACE "_test.*" "" name ${source})
    stridefill_fortran_test(${name} ${source} -O0)
  endforeach()
  add_test(NAME interop.fortran.stops_without_stat COMMAND stridefill_fortran_fills_test stop)
  set_tests_properties(interop.fortran.stops_without_stat PROPERTIES
    PASS_REGULAR_EXPRESSION "stridefill::fill: .*0\\.5" FAIL_REGULAR_EXPRESSION failures)
  # An optimiser must not keep in a register what a batch writes.
  stridefill_fortran_test(batch batch_test.f90 -O2)
  foreach(level O0 O2)
    stridefill_fortran_test(designators_${level} designators/designators_test.F90 -${level})
  endforeach()

  if(CMAKE_Fortran_COMPILER_ID STREQUAL "IntelLLVM")
    stridefill_fortran_test(kinds kinds_test.f90 -O0 -i8)
  else()
    stridefill_fortran_test(kinds kinds_test.f90 -O0 -fdefault-integer-8)
  endif()

  find_package(OpenMP QUIET COMPONENTS Fortran)
  if(TARGET OpenMP::OpenMP_Fortran)
    stridefill_fortran_test(threads threads_test.f90 -O0)
    target_link_libraries(stridefill_fortran_threads_test PRIVATE OpenMP::OpenMP_Fortran)
  else()
    add_test(NAME interop.fortran.threads
             COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: this Fortran compiler has no OpenMP.")
    set_tests_properties(interop.fortran.threads PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
  endif()

  # The first case compiles, which shows that the others fail for their own reason.
  foreach(case RIGHT_CALLS ${wrong_calls})
    string(TOLOWER interop.fortran.compile_errors.${case} test)
    add_test(NAME ${test} COMMAND "${CMAKE_Fortran_COMPILER}" -c -o ${case}.o -D${case} "-I${modules}"
                                  "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compile_errors.F90")
    if(NOT case STREQUAL "RIGHT_CALLS")
      set_tests_properties(${test} PROPERTIES WILL_FAIL ON)
    endif()
  endforeach()
endfunction()
