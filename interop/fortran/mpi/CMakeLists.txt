add_library(stridefill_mpi_fortran stridefill_mpi.f90 exchange.cpp)
set_target_properties(stridefill_mpi_fortran PROPERTIES
  Fortran_MODULE_DIRECTORY "${modules}" CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
  POSITION_INDEPENDENT_CODE ON)
target_include_directories(stridefill_mpi_fortran PRIVATE "${stridefill_SOURCE_DIR}")
stridefill_fortran_flags(flags)
target_compile_options(stridefill_mpi_fortran PRIVATE
  $<$<COMPILE_LANGUAGE:CXX>:${STRIDEFILL_HOST_ONLY_FLAG}> "$<$<COMPILE_LANGUAGE:Fortran>:${flags}>")
target_link_libraries(stridefill_mpi_fortran
  PUBLIC stridefill_fortran MPI::MPI_Fortran PRIVATE stridefill_mpi)
stridefill_warnings(stridefill_mpi_fortran)
stridefill_export(stridefill_mpi_fortran mpi_fortran)
