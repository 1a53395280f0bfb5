cmake_minimum_required(VERSION 3.22)
project(stridefill VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Fill, masked fill, masked copy and identity for strided arrays")

include(cmake/options.cmake)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)

add_library(stridefill)
add_library(stridefill::stridefill ALIAS stridefill)
target_compile_features(stridefill PUBLIC cxx_std_17)
target_include_directories(stridefill PRIVATE "${PROJECT_SOURCE_DIR}")
set_target_properties(stridefill PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON POSITION_INDEPENDENT_CODE ON)
stridefill_warnings(stridefill)

add_subdirectory(core)
add_subdirectory(kernels)
add_subdirectory(backends)

if(STRIDEFILL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(STRIDEFILL_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(STRIDEFILL_BUILD_BENCHMARKS)
  add_subdirectory(perf)
endif()
