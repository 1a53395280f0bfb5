# Each route by which a user gets stridefill is a test. The other folders here are users' projects.

set(parts "")
foreach(part kokkos opencl sparse)
  if(TARGET stridefill::${part})
    list(APPEND parts ${part})
  endif()
endforeach()

# A second compiler, unless Kokkos has tied this build to a device compiler or an OpenMP runtime.
set(second_compiler "${CMAKE_CXX_COMPILER}")
if("clang" IN_LIST STRIDEFILL_EXPECT)
  set(required REQUIRED)
endif()
find_program(STRIDEFILL_CLANG NAMES clang++-16 clang++ ${required})
if(STRIDEFILL_CLANG AND NOT STRIDEFILL_BACKENDS MATCHES "cuda|hip|sycl|openmp")
  set(second_compiler "${STRIDEFILL_CLANG}")
endif()

if(TARGET stridefill::mpi)
  set(mpi mpi)
  # The library needs only MPI's C interface, so CMake has not looked for the wrapper for C++.
  get_filename_component(mpi_programs "${MPI_C_COMPILER}" DIRECTORY)
  find_program(STRIDEFILL_MPICXX mpicxx HINTS "${mpi_programs}")
endif()

function(stridefill_route route compiler)
  add_test(NAME consumers.${route}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/try_route.sh" ${route} "${PROJECT_BINARY_DIR}" ${ARGN})
  set(environment "CC=${CMAKE_C_COMPILER}" "CXX=${compiler}" "FC=${CMAKE_Fortran_COMPILER}"
                  "CMAKE_GENERATOR=${CMAKE_GENERATOR}" "Kokkos_DIR=${Kokkos_DIR}"
                  "MPICXX=${STRIDEFILL_MPICXX}" "MPIFC=${MPI_Fortran_COMPILER}")
  set_tests_properties(consumers.${route} PROPERTIES
    LABELS "consumers;slow" SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
endfunction()

if(STRIDEFILL_INSTALL)
  stridefill_route(install "${CMAKE_CXX_COMPILER}" ${parts})
  stridefill_route(tarball "${second_compiler}")
  if(TARGET stridefill::fortran)
    set(fortran fortran)
    stridefill_route(fortran "${CMAKE_CXX_COMPILER}")
  endif()
  stridefill_route(host_only "${CMAKE_CXX_COMPILER}" ${fortran})
  stridefill_route(deb_and_pkg_config "${CMAKE_CXX_COMPILER}" ${fortran})
  if(TARGET stridefill::mpi_fortran)
    stridefill_route(mpi "${CMAKE_CXX_COMPILER}" mpi_fortran)
  elseif(TARGET stridefill::mpi)
    stridefill_route(mpi "${CMAKE_CXX_COMPILER}")
  endif()
  if(BUILD_SHARED_LIBS)
    stridefill_route(symbols "${CMAKE_CXX_COMPILER}")
  else()
    stridefill_route(headers "${second_compiler}" ${parts} ${mpi})
  endif()
endif()

# Like `headers`, these are slow and do not depend on the kind of library, so only one kind runs them.
if(NOT BUILD_SHARED_LIBS AND STRIDEFILL_HAS_OPENCL)
  stridefill_route(subdirectory "${CMAKE_CXX_COMPILER}" opencl)
endif()
if(NOT BUILD_SHARED_LIBS)
  stridefill_route(shared_over_static_kokkos "${CMAKE_CXX_COMPILER}")
  stridefill_route(kokkos_statics "${CMAKE_CXX_COMPILER}")
endif()
if(NOT BUILD_SHARED_LIBS AND STRIDEFILL_HAS_KOKKOS)
  stridefill_route(fetch_content "${second_compiler}" kokkos)
endif()

# Not built here: this puts the programs into compile_commands.json, for editors and clang-tidy.
foreach(part stridefill ${parts} ${mpi})
  string(REPLACE stridefill plain program ${part})
  add_library(stridefill_consumer_${program} OBJECT EXCLUDE_FROM_ALL programs/${program}.cpp)
  target_link_libraries(stridefill_consumer_${program} PRIVATE stridefill::${part})
endforeach()
target_sources(stridefill_consumer_plain PRIVATE programs/plain.c)
