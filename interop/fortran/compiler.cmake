# Finds out what the Fortran compiler offers, and whether the module can serve it.

include(CheckSourceCompiles)
include("${CMAKE_CURRENT_LIST_DIR}/templates.cmake")

# Sets `result` to the compiler's intrinsic types, such as `real(8)`.
function(stridefill_fortran_types result)
  set(types "real(8)" "real(4)" "integer(4)" "integer(8)" "logical(4)" "complex(8)" "complex(4)"
            "character(*,1)" "integer(1)" "integer(2)" "logical(1)" "logical(2)" "logical(8)")
  set(CMAKE_REQUIRED_QUIET ON)
  foreach(type "integer(16)" "logical(16)" "real(2)" "real(3)" "real(10)" "real(16)" "complex(2)"
               "complex(3)" "complex(10)" "complex(16)" "character(*,2)" "character(*,4)")
    string(MAKE_C_IDENTIFIER "STRIDEFILL_FORTRAN_HAS_${type}" has_type)
    check_source_compiles(Fortran "subroutine s(x)\n${type} x\nend\nend" ${has_type} SRC_EXT f90)
    if(${has_type})
      list(APPEND types ${type})
    endif()
  endforeach()
  set(${result} ${types} PARENT_SCOPE)
endfunction()

# Builds the part of the module that describes arrays, and runs trial.f90 on it. Sets `result` to
# whether that went well, and says why if it did not.
function(stridefill_try_fortran_compiler result)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(folder "${PROJECT_BINARY_DIR}/fortran_trial")
  stridefill_fortran_types(types)
  stridefill_write_describing_modules(sources "${folder}" "${types}")
  stridefill_fortran_flags(flags)
  if(NOT STRIDEFILL_FORTRAN_PASSES_TRIAL)
    list(JOIN flags " " flags)
    string(APPEND CMAKE_Fortran_FLAGS " ${flags}")
    try_compile(compiles "${folder}/build" SOURCES ${sources} "${here}/trial.f90"
                COPY_FILE "${folder}/trial" OUTPUT_VARIABLE log)
    set(status 0)
    if(compiles AND NOT CMAKE_CROSSCOMPILING)
      execute_process(COMMAND "${folder}/trial" RESULT_VARIABLE status
                      OUTPUT_VARIABLE log ERROR_VARIABLE log)
    endif()
    if(compiles AND status EQUAL 0)
      set(STRIDEFILL_FORTRAN_PASSES_TRIAL ON CACHE INTERNAL "")
    else()
      file(WRITE "${folder}/log" "${log}")
      message(STATUS "stridefill leaves the Fortran module out: ${CMAKE_Fortran_COMPILER} fails a "
                     "trial of Fortran 2018's arguments of assumed rank; see ${folder}/log")
    endif()
  endif()
  set(${result} ${STRIDEFILL_FORTRAN_PASSES_TRIAL} PARENT_SCOPE)
endfunction()

# Sets `result` to the flags that the module needs. Threads may call it at once, so no local
# variable may be static. It takes addresses beyond an array's bounds, though it reads none.
function(stridefill_fortran_flags result)
  set(flags_for_GNU -frecursive -fcheck=no-bounds)
  set(flags_for_IntelLLVM -recursive -nocheck)
  set(${result} ${flags_for_${CMAKE_Fortran_COMPILER_ID}} PARENT_SCOPE)
endfunction()
