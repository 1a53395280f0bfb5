# Builds stridefill as part of another project: from the git URL REPOSITORY, beside a Kokkos target
# that this project has made, or else from the folder SOURCE.
cmake_minimum_required(VERSION 3.22)
project(embedding_consumer CXX)
enable_testing()

if(REPOSITORY)
  set(CMAKE_CXX_EXTENSIONS OFF)
  find_package(Kokkos REQUIRED)
  set(CMAKE_DISABLE_FIND_PACKAGE_Kokkos ON)
  include(FetchContent)
  FetchContent_Declare(stridefill GIT_REPOSITORY "${REPOSITORY}" GIT_TAG "${COMMIT}")
  FetchContent_MakeAvailable(stridefill)
else()
  add_subdirectory("${SOURCE}" stridefill)
endif()
add_subdirectory(../programs programs)

get_directory_property(folders DIRECTORY "${stridefill_SOURCE_DIR}" SUBDIRECTORIES)
get_target_property(options stridefill_core COMPILE_OPTIONS)
list(FILTER folders INCLUDE REGEX "/(tests|examples|perf)$")
if(folders OR options MATCHES "-W" OR CMAKE_BUILD_TYPE OR STRIDEFILL_INSTALL OR CPACK_GENERATOR)
  message(FATAL_ERROR "stridefill's tests, warnings, build type or packaging reached its parent")
endif()
