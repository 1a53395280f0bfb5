# The tests that need only host memory. other_compiler/ builds them too.

# `library` is the module's library, and `modules` the folder of its .mod files.
function(stridefill_fortran_host_tests library modules)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  add_library(stridefill_fortran_checks STATIC "${here}/checks.f90")
  set_target_properties(stridefill_fortran_checks PROPERTIES Fortran_MODULE_DIRECTORY checks)
  target_include_directories(stridefill_fortran_checks PUBLIC "${CMAKE_CURRENT_BINARY_DIR}/checks")
  target_link_libraries(stridefill_fortran_checks PRIVATE ${library})

  # The test `name`, from a source and its flags.
  function(stridefill_fortran_test name source)
    set(target stridefill_fortran_${name}_test)
    add_executable(${target} "${here}/${source}")
    set_target_properties(${target} PROPERTIES Fortran_MODULE_DIRECTORY ${name})
    target_compile_options(${target} PRIVATE ${ARGN})
    target_link_libraries(${target} PRIVATE stridefill_fortran_checks ${library})
    add_test(NAME interop.fortran.${name} COMMAND ${target})
  endfunction()

  foreach(name copies halo messages)
    stridefill_fortran_test(${name} ${name}_test.f90 -O0)
  endforeach()
  # An optimiser must not keep in a register what a batch writes.
  stridefill_fortran_test(batch batch_test.f90 -O2)
  foreach(level O0 O2)
    stridefill_fortran_test(designators_${level} designators/designators_test.F90 -${level})
  endforeach()
  if(NOT CMAKE_Fortran_COMPILER_ID MATCHES "^(GNU|LLVMFlang)$")
    return() # The flags below are those of these two compilers.
  endif()
  stridefill_fortran_test(kinds kinds_test.f90 -O0 -fdefault-integer-8)

  # The first case compiles, which shows that the others fail for their own reason.
  foreach(case TARGET NOT_A_TARGET NOT_A_VIEW EXPRESSION VECTOR_SUBSCRIPT VECTOR_SUBSCRIPT_AT_ONCE)
    string(TOLOWER interop.fortran.temporaries.${case} test)
    add_test(NAME ${test} COMMAND "${CMAKE_Fortran_COMPILER}" -fsyntax-only -D${case} "-I${modules}"
                                  "${here}/temporaries.F90")
    if(NOT case STREQUAL "TARGET")
      set_tests_properties(${test} PROPERTIES WILL_FAIL ON)
    endif()
  endforeach()
endfunction()
