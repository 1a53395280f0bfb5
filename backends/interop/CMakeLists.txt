# The adapters are headers: each needs its library only in the programs that include it.
stridefill_public_headers(include)

stridefill_component(c SOURCES
  c/arguments.cpp c/batches.cpp c/buffers.cpp c/dlpack.cpp c/operations.cpp c/queues.cpp
  c/status.cpp)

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

if(STRIDEFILL_HAS_FORTRAN)
  add_subdirectory(fortran)
endif()
