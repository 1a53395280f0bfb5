# The program stridefill_example_<name>, built as <name>, with the libraries that follow.
function(stridefill_example name)
  add_executable(stridefill_example_${name} ${name}.cpp)
  set_target_properties(stridefill_example_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(stridefill_example_${name} PRIVATE ${ARGN})
  stridefill_warnings(stridefill_example_${name})
endfunction()

stridefill_example(portable stridefill::stridefill)
set(picture [[
############
#\\   \.o\.o\.o#
# \\  \.\.\.\.\.\.#
#  \\ \.\.\.\.\.\.#
#   \\\.o\.o\.o#
############
]])
add_test(NAME example.portable COMMAND stridefill_example_portable)
set_tests_properties(example.portable PROPERTIES
  PASS_REGULAR_EXPRESSION "${STRIDEFILL_DEFAULT_BACKEND}: [^\n]*\n${picture}")
foreach(backend IN LISTS STRIDEFILL_BACKENDS ITEMS host)
  add_test(NAME example.portable.${backend} COMMAND stridefill_example_portable ${backend})
  set_tests_properties(example.portable.${backend} PROPERTIES
    PASS_REGULAR_EXPRESSION "${backend}: [^\n]*\n${picture}")
endforeach()

if(TARGET stridefill::sparse)
  stridefill_example(poisson stridefill::sparse)
  add_test(NAME example.poisson COMMAND stridefill_example_poisson)
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND AND STRIDEFILL_HAS_KOKKOS)
  stridefill_example(heat stridefill::kokkos MPI::MPI_CXX)
  # Containers run as root, and may have fewer cores than ranks. The two spellings of
  # oversubscription are Open MPI 4's and 5's.
  set(environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_mpi_yield_when_idle=1 OMP_NUM_THREADS=1 OMP_PROC_BIND=false)
  foreach(ranks 1 2 4)
    add_test(NAME example.heat.${ranks} COMMAND
      "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:stridefill_example_heat>)
    set_tests_properties(example.heat.${ranks} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 300)
  endforeach()
elseif("mpi" IN_LIST STRIDEFILL_EXPECT)
  message(FATAL_ERROR "The heat example needs Kokkos and MPI (Debian: libopenmpi-dev).")
else()
  message(STATUS "The heat example is not built: it needs Kokkos and MPI.")
endif()
