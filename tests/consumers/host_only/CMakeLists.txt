# Programs for host memory, on a machine without Kokkos or OpenCL.
cmake_minimum_required(VERSION 3.22)
project(host_only_consumer C)
enable_testing()

find_package(stridefill REQUIRED host)
add_executable(from_c ../programs/plain.c)
target_link_libraries(from_c PRIVATE stridefill::host)
add_test(NAME from_c COMMAND from_c)

if("fortran" IN_LIST PARTS)
  enable_language(Fortran)
  find_package(stridefill REQUIRED fortran_host)
  add_executable(from_fortran ../programs/plain.f90)
  target_link_libraries(from_fortran PRIVATE stridefill::fortran_host)
  add_test(NAME from_fortran COMMAND from_fortran)
endif()
