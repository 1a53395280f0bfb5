# Compiles the Fortran module. tests/fortran/other_compiler uses this too.

include("${CMAKE_CURRENT_LIST_DIR}/compiler.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/gfortran/generate.cmake")

# Makes the object library `target`, which writes its .mod files to `modules`. `binding` is the
# folder that stridefill_find_fortran_binding was given.
function(stridefill_fortran_objects target modules binding)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(sources
    modules/arrays.f90 modules/batches.f90 modules/call.f90 modules/operations.f90
    modules/queues.f90 modules/sides.f90 modules/stop.f90 modules/stridefill.F90 modules/types.f90
    binding/arrays.cpp binding/batches.cpp binding/call.cpp binding/operands.cpp
    binding/options.cpp binding/outcome.cpp binding/queues.cpp binding/sides.cpp binding/types.cpp
    binding/wording.cpp)
  list(TRANSFORM sources PREPEND "${here}/")
  add_library(${target} OBJECT ${sources})
  if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
    stridefill_add_gfortran_modules(${target})
  else()
    target_sources(${target} PRIVATE "${here}/modules/views.f90")
  endif()
  set_target_properties(${target} PROPERTIES
    Fortran_MODULE_DIRECTORY "${modules}" CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON)
  target_compile_features(${target} PRIVATE cxx_std_17)
  target_include_directories(${target} PRIVATE
    "${here}/../.." $<TARGET_PROPERTY:stridefill_host,INTERFACE_INCLUDE_DIRECTORIES>)
  target_include_directories(${target} SYSTEM PRIVATE "${binding}")
endfunction()
