stridefill_component(c SOURCES
  arguments.cpp arrays.cpp batches.cpp boundaries.cpp buffers.cpp dlpack.cpp
  operations.cpp queues.cpp status.cpp wording.cpp)

find_path(STRIDEFILL_DLPACK_INCLUDE_DIR dlpack/dlpack.h)
if(STRIDEFILL_DLPACK_INCLUDE_DIR)
  target_include_directories(stridefill_c SYSTEM PRIVATE "${STRIDEFILL_DLPACK_INCLUDE_DIR}")
  target_compile_definitions(stridefill_c PRIVATE STRIDEFILL_HAS_DLPACK)
elseif("dlpack" IN_LIST STRIDEFILL_EXPECT)
  message(FATAL_ERROR "dlpack/dlpack.h was not found (Debian: libdlpack-dev).")
endif()
