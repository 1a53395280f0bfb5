include(module.cmake)

set(modules "${CMAKE_CURRENT_BINARY_DIR}/modules")
stridefill_fortran_objects(stridefill_fortran_objects "${modules}")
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
