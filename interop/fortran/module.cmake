# Compiles the Fortran module. tests/fortran/other_compiler uses this too.

include("${CMAKE_CURRENT_LIST_DIR}/compiler.cmake")

# Makes the object library `target`, which writes its .mod files to `modules`.
function(stridefill_fortran_objects target modules)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(sources
    modules/arrays.f90 modules/batches.f90 modules/call.f90 modules/outcome.f90 modules/queues.f90
    modules/sides.f90 modules/stridefill.f90
    binding/arrays.cpp binding/batches.cpp binding/call.cpp binding/operands.cpp
    binding/options.cpp binding/outcome.cpp binding/queues.cpp binding/sides.cpp binding/types.cpp
    binding/values.cpp binding/wording.cpp)
  list(TRANSFORM sources PREPEND "${here}/")
  stridefill_fortran_types(types)
  stridefill_write_modules(written "${CMAKE_CURRENT_BINARY_DIR}/written" "${types}")
  add_library(${target} OBJECT ${sources} ${written})
  set_target_properties(${target} PROPERTIES
    Fortran_MODULE_DIRECTORY "${modules}" CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON)
  stridefill_fortran_flags(flags)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:Fortran>:${flags}>")
  # These procedures only pass their arguments on, so optimising them would gain little.
  set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/written/operations.f90" PROPERTIES
    COMPILE_OPTIONS -O0)
  target_compile_features(${target} PRIVATE cxx_std_17)
  target_include_directories(${target} PRIVATE
    "${here}/../.." $<TARGET_PROPERTY:stridefill_host,INTERFACE_INCLUDE_DIRECTORIES>)
endfunction()
