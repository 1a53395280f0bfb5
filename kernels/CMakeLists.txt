add_subdirectory(host)
stridefill_component(grid SOURCES grid/geometry.cpp grid/table.cpp)

if(STRIDEFILL_HAS_OPENCL)
  stridefill_embed(opencl_source.cpp opencl_source
    opencl/job.cl opencl/vendor.cl opencl/cursor.cl opencl/word.cl opencl/selected.cl
    opencl/words.cl opencl/vectors.cl opencl/entry.cl)
  stridefill_component(opencl_kernels SOURCES "${CMAKE_CURRENT_BINARY_DIR}/opencl_source.cpp")
endif()
