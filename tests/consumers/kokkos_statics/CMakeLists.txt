# A shared library that is built with stridefill's rules on symbols must see the same inline static
# members as a shared Kokkos 4.2 does. That Kokkos is a mock.
cmake_minimum_required(VERSION 3.22)
project(kokkos_statics CXX)
enable_testing()
set(CMAKE_CXX_STANDARD 17)
set(BUILD_SHARED_LIBS ON)

file(CONFIGURE OUTPUT kokkos.hpp CONTENT [[
namespace Kokkos {
struct CudaInternal { inline static int device = 0; };
void initialize();
}
]])
file(CONFIGURE OUTPUT kokkos.cpp CONTENT [[
#include "kokkos.hpp"
void Kokkos::initialize() { CudaInternal::device = 3; }
]])
file(CONFIGURE OUTPUT backend.cpp CONTENT [[
#include "kokkos.hpp"
extern "C" __attribute__((visibility("default"))) int stridefill_device() {
  return Kokkos::CudaInternal::device;
}
]])
file(CONFIGURE OUTPUT main.cpp CONTENT [[
#include "kokkos.hpp"
extern "C" int stridefill_device();
int main() {
  Kokkos::initialize();
  return stridefill_device() == 3 ? 0 : 1;
}
]])

set(Kokkos_VERSION 4.2.1)
add_library(kokkoscore "${PROJECT_BINARY_DIR}/kokkos.cpp")
add_library(Kokkos::kokkoscore ALIAS kokkoscore)
include("${SOURCE}/cmake/visibility.cmake")

add_library(backend "${PROJECT_BINARY_DIR}/backend.cpp")
target_link_libraries(backend PUBLIC kokkoscore)
stridefill_hide_symbols(backend ON)
stridefill_limit_exports(backend)

add_executable(main "${PROJECT_BINARY_DIR}/main.cpp")
target_link_libraries(main PRIVATE backend)
add_test(NAME main COMMAND main)
