cmake_minimum_required(VERSION 3.22)
project(fortran_consumer Fortran)
enable_testing()

find_package(stridefill REQUIRED fortran)
add_executable(plain ../programs/plain.f90)
target_link_libraries(plain PRIVATE stridefill::fortran)
add_test(NAME plain COMMAND plain)
