include(CheckSourceCompiles)
check_source_compiles(Fortran "
  interface
    subroutine s(a, text) bind(c)
      type(*), optional :: a(..)
      character(len=*), optional :: text
    end subroutine
  end interface
  end" STRIDEFILL_FORTRAN_HAS_DESCRIPTORS SRC_EXT f90)

# The descriptors' layout is the Fortran compiler's own, so the header must be too.
list(TRANSFORM CMAKE_Fortran_IMPLICIT_LINK_DIRECTORIES APPEND /include OUTPUT_VARIABLE hints)
find_file(STRIDEFILL_FORTRAN_BINDING ISO_Fortran_binding.h
          HINTS ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES} ${hints})

if(NOT STRIDEFILL_FORTRAN_HAS_DESCRIPTORS OR NOT STRIDEFILL_FORTRAN_BINDING)
  set(severity STATUS)
  if("fortran" IN_LIST STRIDEFILL_EXPECT)
    set(severity FATAL_ERROR)
  endif()
  message(${severity} "stridefill::fortran is not built: it needs Fortran 2018's C descriptors "
                      "and ISO_Fortran_binding.h, as in gfortran 12.")
  return()
endif()

# A copy, since its own folder holds headers that would confuse another C++ compiler.
configure_file("${STRIDEFILL_FORTRAN_BINDING}" binding/ISO_Fortran_binding.h COPYONLY)

set(modules "${CMAKE_CURRENT_BINARY_DIR}/modules")
add_library(stridefill_fortran stridefill.f90 descriptors.cpp procedures.cpp)
set_target_properties(stridefill_fortran PROPERTIES
  Fortran_MODULE_DIRECTORY "${modules}" CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
  POSITION_INDEPENDENT_CODE ON)
target_include_directories(stridefill_fortran PUBLIC "$<BUILD_INTERFACE:${modules}>")
target_include_directories(stridefill_fortran SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/binding")
target_compile_options(stridefill_fortran PRIVATE
  $<$<COMPILE_LANGUAGE:CXX>:${STRIDEFILL_HOST_ONLY_FLAG}>)
target_link_libraries(stridefill_fortran PRIVATE stridefill)
stridefill_warnings(stridefill_fortran)
stridefill_export(stridefill_fortran fortran)
if(STRIDEFILL_INSTALL)
  install(FILES "${modules}/stridefill.mod" TYPE INCLUDE)
endif()
