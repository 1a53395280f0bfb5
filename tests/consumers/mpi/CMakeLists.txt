cmake_minimum_required(VERSION 3.22)
project(mpi_consumer CXX)
enable_testing()

find_package(stridefill REQUIRED mpi${SUFFIX}) # SUFFIX is empty, or _host.
add_executable(exchange ../programs/mpi.cpp)
target_link_libraries(exchange PRIVATE stridefill::mpi${SUFFIX})
add_test(NAME exchange COMMAND exchange)
