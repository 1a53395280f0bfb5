cmake_minimum_required(VERSION 3.22)
project(mpi_fortran_consumer Fortran)
enable_testing()

find_package(stridefill REQUIRED mpi_fortran${SUFFIX}) # SUFFIX is empty, or _host.
add_executable(exchange ../programs/mpi.f90)
target_link_libraries(exchange PRIVATE stridefill::mpi_fortran${SUFFIX})
add_test(NAME exchange COMMAND exchange)
