set(objects stridefill_mpi_fortran_objects)
add_library(${objects} OBJECT halos.f90 stridefill_mpi.f90 exchange.cpp halos.cpp)
set_target_properties(${objects} PROPERTIES
  Fortran_MODULE_DIRECTORY "${modules}" CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
  POSITION_INDEPENDENT_CODE ON)
target_include_directories(${objects} PRIVATE "${stridefill_SOURCE_DIR}")
stridefill_fortran_flags(flags)
target_compile_options(${objects} PRIVATE
  $<$<COMPILE_LANGUAGE:CXX>:${STRIDEFILL_HOST_ONLY_FLAG}> "$<$<COMPILE_LANGUAGE:Fortran>:${flags}>")
target_link_libraries(${objects} PRIVATE
  stridefill_fortran_objects stridefill_mpi_host MPI::MPI_Fortran)
stridefill_warnings(${objects})

foreach(suffix "" _host)
  set(target stridefill_mpi_fortran${suffix})
  add_library(${target} $<TARGET_OBJECTS:${objects}>)
  target_link_libraries(${target}
    PUBLIC stridefill_fortran${suffix} MPI::MPI_Fortran PRIVATE stridefill_mpi${suffix})
  stridefill_export(${target} mpi_fortran${suffix})
endforeach()
