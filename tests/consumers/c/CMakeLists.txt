cmake_minimum_required(VERSION 3.22)
project(c_consumer C)
enable_testing()

find_package(stridefill REQUIRED)
add_executable(plain ../programs/plain.c)
target_link_libraries(plain PRIVATE stridefill::stridefill)
add_test(NAME plain COMMAND plain)
