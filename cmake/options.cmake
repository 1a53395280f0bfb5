# What a user may set. Inside another project, everything but the library is off by default.

set(STRIDEFILL_BACKEND auto CACHE STRING "Backend of the default queue")
set_property(CACHE STRIDEFILL_BACKEND PROPERTY STRINGS
             auto cuda hip sycl openmp threads serial opencl host)
set(STRIDEFILL_EXPECT "" CACHE STRING "Backends and optional parts whose absence is an error")

set(fortran_wanted OFF)
if(PROJECT_IS_TOP_LEVEL OR CMAKE_Fortran_COMPILER_LOADED)
  set(fortran_wanted ON)
endif()
set(mpi_wanted OFF)
if(PROJECT_IS_TOP_LEVEL OR TARGET MPI::MPI_C OR TARGET MPI::MPI_CXX OR TARGET MPI::MPI_Fortran)
  set(mpi_wanted ON)
endif()

option(STRIDEFILL_ENABLE_KOKKOS "Build the Kokkos backends if Kokkos is found" ON)
option(STRIDEFILL_ENABLE_OPENCL "Build the OpenCL backend if OpenCL is found" ON)
option(STRIDEFILL_ENABLE_FORTRAN "Build the Fortran module if a compiler is found" ${fortran_wanted})
option(STRIDEFILL_ENABLE_MPI "Build the halo exchange if MPI is found" ${mpi_wanted})
option(STRIDEFILL_BUILD_TESTS "Build the tests" OFF)
option(STRIDEFILL_BUILD_EXAMPLES "Build the examples" OFF)
option(STRIDEFILL_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(STRIDEFILL_INSTALL "Add stridefill's install rules" ${PROJECT_IS_TOP_LEVEL})
option(STRIDEFILL_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(NOT DEFINED CMAKE_CXX_EXTENSIONS)
  set(CMAKE_CXX_EXTENSIONS OFF)
endif()
