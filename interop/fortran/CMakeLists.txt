include(module.cmake)

set(binding "${CMAKE_CURRENT_BINARY_DIR}/binding")
stridefill_find_fortran_binding("${binding}" has_binding)
if(NOT has_binding)
  set(severity STATUS)
  if("fortran" IN_LIST STRIDEFILL_EXPECT)
    set(severity FATAL_ERROR)
  endif()
  message(${severity} "stridefill::fortran is not built: it needs Fortran 2018's C descriptors "
                      "and ISO_Fortran_binding.h, as in gfortran 12.")
  return()
endif()

set(modules "${CMAKE_CURRENT_BINARY_DIR}/modules")
stridefill_fortran_objects(stridefill_fortran_objects "${modules}" "${binding}")
target_compile_options(stridefill_fortran_objects PRIVATE
  $<$<COMPILE_LANGUAGE:CXX>:${STRIDEFILL_HOST_ONLY_FLAG}>)
stridefill_warnings(stridefill_fortran_objects)
stridefill_fortran_libraries(stridefill_fortran_objects "${modules}")
if(STRIDEFILL_HAS_MPI_FORTRAN)
  add_subdirectory(mpi)
endif()

if(STRIDEFILL_INSTALL)
  # Some compilers read the modules that a module uses, too.
  install(DIRECTORY "${modules}/" TYPE INCLUDE FILES_MATCHING PATTERN "stridefill*.mod")
endif()
