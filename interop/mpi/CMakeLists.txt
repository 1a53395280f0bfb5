# Libraries of their own, so that programs without MPI never link it. The same objects stand on the
# full library as stridefill::mpi, and on the host-only one as stridefill::mpi_host.
add_library(stridefill_mpi_objects OBJECT
  bindings.cpp c_interface.cpp calls.cpp connection.cpp exchange.cpp fields.cpp manifest.cpp
  outline.cpp plan.cpp runner.cpp
  patterns/agreement.cpp patterns/block.cpp patterns/grid_fill.cpp patterns/grid_reduce.cpp
  patterns/lists.cpp patterns/parts.cpp patterns/place.cpp patterns/rule.cpp patterns/rule_calls.cpp
  patterns/script.cpp patterns/topology.cpp
  transports/buffers.cpp transports/channel.cpp transports/communicator.cpp
  transports/gpu_support.cpp transports/pool.cpp transports/runtime.cpp transports/shared_window.cpp
  transports/transport.cpp)
# Only MPI's C interface is used. Its C++ bindings would need a library of their own.
set(c_only OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(stridefill_mpi_objects PUBLIC MPI::MPI_C)
target_compile_definitions(stridefill_mpi_objects PUBLIC ${c_only})
target_compile_features(stridefill_mpi_objects PUBLIC cxx_std_17)
target_include_directories(stridefill_mpi_objects PUBLIC
  "${stridefill_SOURCE_DIR}" $<TARGET_PROPERTY:stridefill_host,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_options(stridefill_mpi_objects PRIVATE ${STRIDEFILL_HOST_ONLY_FLAG})
set_target_properties(stridefill_mpi_objects PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON POSITION_INDEPENDENT_CODE ON)
stridefill_warnings(stridefill_mpi_objects)

foreach(suffix "" _host)
  set(target stridefill_mpi${suffix})
  add_library(${target} $<TARGET_OBJECTS:stridefill_mpi_objects>)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${target} PUBLIC stridefill${suffix} MPI::MPI_C)
  target_compile_definitions(${target} INTERFACE ${c_only})
  stridefill_limit_exports(${target})
  stridefill_export(${target} mpi${suffix})
endforeach()
