# A library of its own, so that programs without MPI never link it.
add_library(stridefill_mpi
  agreement.cpp bindings.cpp block.cpp buffers.cpp c_interface.cpp communicator.cpp exchange.cpp
  link.cpp requests.cpp route.cpp rule.cpp rule_calls.cpp run.cpp runtime.cpp)
target_link_libraries(stridefill_mpi PUBLIC stridefill MPI::MPI_C)
# Only MPI's C interface is used. Its C++ bindings would need a library of their own.
target_compile_definitions(stridefill_mpi PUBLIC OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_include_directories(stridefill_mpi PRIVATE "${stridefill_SOURCE_DIR}")
target_compile_options(stridefill_mpi PRIVATE ${STRIDEFILL_HOST_ONLY_FLAG})
set_target_properties(stridefill_mpi PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON POSITION_INDEPENDENT_CODE ON)
stridefill_limit_exports(stridefill_mpi)
stridefill_warnings(stridefill_mpi)
stridefill_export(stridefill_mpi mpi)
