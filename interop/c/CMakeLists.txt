stridefill_component(c SOURCES
  arguments.cpp batches.cpp buffers.cpp dlpack.cpp operations.cpp queues.cpp status.cpp)

if(STRIDEFILL_HAS_OPENCL)
  target_link_libraries(stridefill_c PRIVATE OpenCL::OpenCL)
  target_compile_definitions(stridefill_c PRIVATE STRIDEFILL_HAS_OPENCL CL_TARGET_OPENCL_VERSION=120)
endif()

find_path(STRIDEFILL_DLPACK_INCLUDE_DIR dlpack/dlpack.h)
if(STRIDEFILL_DLPACK_INCLUDE_DIR)
  target_include_directories(stridefill_c SYSTEM PRIVATE "${STRIDEFILL_DLPACK_INCLUDE_DIR}")
  target_compile_definitions(stridefill_c PRIVATE STRIDEFILL_HAS_DLPACK)
elseif("dlpack" IN_LIST STRIDEFILL_EXPECT)
  message(FATAL_ERROR "dlpack/dlpack.h was not found (Debian: libdlpack-dev).")
endif()
