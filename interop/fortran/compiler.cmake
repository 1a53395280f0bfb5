# Finds ISO_Fortran_binding.h. The layout and the type codes of a descriptor are each Fortran
# compiler's own, so with another compiler's header every array would be misread.

include(CheckSourceCompiles)

# Sets `result` to whether the compiler has what the module needs, and copies its header to
# `folder`. Stops if the header is another compiler's.
function(stridefill_find_fortran_binding folder result)
  check_source_compiles(Fortran "
    interface
      subroutine s(a, text) bind(c)
        type(*), optional :: a(..)
        character(len=*), optional :: text
      end subroutine
    end interface
    end" STRIDEFILL_FORTRAN_HAS_DESCRIPTORS SRC_EXT f90)

  # flang links with GCC's folders too, so its own come first. It names them even from behind an
  # MPI wrapper.
  execute_process(COMMAND "${CMAKE_Fortran_COMPILER}" --version OUTPUT_VARIABLE banner ERROR_QUIET)
  file(REAL_PATH "${CMAKE_Fortran_COMPILER}" program)
  cmake_path(GET program PARENT_PATH programs)
  if(banner MATCHES "InstalledDir: ([^\n]+)")
    set(programs "${CMAKE_MATCH_1}")
  endif()
  list(TRANSFORM CMAKE_Fortran_IMPLICIT_LINK_DIRECTORIES APPEND /include
       OUTPUT_VARIABLE beside_libraries)
  set(hints ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES} ${beside_libraries})
  set(definitions "")
  if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
    set(definitions -DFOR_GFORTRAN)
  else()
    list(PREPEND hints "${programs}/../include/flang" "${programs}/../include")
  endif()
  find_file(STRIDEFILL_FORTRAN_BINDING ISO_Fortran_binding.h HINTS ${hints}
            DOC "The Fortran compiler's own ISO_Fortran_binding.h")

  set(${result} OFF PARENT_SCOPE)
  if(NOT STRIDEFILL_FORTRAN_HAS_DESCRIPTORS OR NOT STRIDEFILL_FORTRAN_BINDING)
    return()
  endif()

  # A copy, since its own folder holds headers that would confuse another C++ compiler.
  configure_file("${STRIDEFILL_FORTRAN_BINDING}" "${folder}/ISO_Fortran_binding.h" COPYONLY)

  set(check "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/header_check")
  configure_file("${check}/read.c.in" "${folder}/read.c" COPYONLY)
  try_compile(compiles "${folder}/check" SOURCES "${check}/pass.f90" "${folder}/read.c"
              CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${folder}" COMPILE_DEFINITIONS ${definitions}
              COPY_FILE "${folder}/header_check" OUTPUT_VARIABLE log)
  set(status 0)
  if(compiles AND NOT CMAKE_CROSSCOMPILING)
    execute_process(COMMAND "${folder}/header_check" RESULT_VARIABLE status
                    OUTPUT_VARIABLE log ERROR_VARIABLE log)
  endif()
  if(NOT compiles OR NOT status EQUAL 0)
    message(FATAL_ERROR
      "${STRIDEFILL_FORTRAN_BINDING} does not belong to ${CMAKE_Fortran_COMPILER}. Set "
      "STRIDEFILL_FORTRAN_BINDING to that compiler's own ISO_Fortran_binding.h, or "
      "STRIDEFILL_ENABLE_FORTRAN=OFF. The check said:\n${log}")
  endif()
  set(${result} ON PARENT_SCOPE)
endfunction()
