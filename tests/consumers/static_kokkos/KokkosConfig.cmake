# A mock of a static Kokkos's package. It is enough to configure against, but not to build.
set(Kokkos_VERSION 4.6.1)
set(Kokkos_ENABLE_SERIAL ON)
add_library(Kokkos::kokkoscore STATIC IMPORTED)
set_target_properties(Kokkos::kokkoscore PROPERTIES
  IMPORTED_LOCATION "${CMAKE_CURRENT_LIST_DIR}/libkokkoscore.a")
add_library(Kokkos::kokkos INTERFACE IMPORTED)
target_link_libraries(Kokkos::kokkos INTERFACE Kokkos::kokkoscore)
