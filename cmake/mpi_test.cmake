# stridefill_mpi_test(name ranks program arguments...)
# Adds a test that runs a command on so many ranks. A target's name may stand for its program.
function(stridefill_mpi_test name ranks program)
  if(TARGET ${program})
    set(program $<TARGET_FILE:${program}>)
  endif()
  add_test(NAME ${name}
    COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${program} ${ARGN})
  # Containers run as root, and may have fewer cores than ranks. The two spellings of
  # oversubscription are Open MPI 4's and 5's.
  set(environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_mpi_yield_when_idle=1 OMP_NUM_THREADS=1 OMP_PROC_BIND=false)
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "${environment}" TIMEOUT 300 FAIL_REGULAR_EXPRESSION "Running 0 tests from")
endfunction()
