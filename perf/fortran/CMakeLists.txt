if(TARGET stridefill::fortran)
  add_executable(stridefill_fortran_benchmark benchmark.f90)
  target_link_libraries(stridefill_fortran_benchmark PRIVATE stridefill::fortran_host)
endif()
