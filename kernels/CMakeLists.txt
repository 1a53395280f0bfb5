add_subdirectory(host)
stridefill_component(grid SOURCES
  grid/footprint.cpp grid/index_reports.cpp grid/launches.cpp grid/sector_use.cpp
  grid/batch/job_table.cpp
  grid/faces/geometry.cpp
  grid/flat/choice.cpp grid/flat/geometry.cpp
  grid/tiles/choice.cpp grid/tiles/geometry.cpp
  grid/typed/geometry.cpp
  grid/walk/geometry.cpp grid/walk/items.cpp grid/walk/route.cpp)

if(STRIDEFILL_HAS_OPENCL)
  # One program: first the headers that C++ compiles too, then the kernels.
  stridefill_embed(opencl_source.cpp opencl_source
    ../core/plan/two_languages.h ../core/plan/work.h ../core/plan/fold.h
    grid/shared/arithmetic.h grid/shared/job.h grid/shared/flat_job.h grid/shared/face_job.h
    grid/shared/tile_job.h grid/shared/table.h grid/shared/report.h
    arithmetic/elements.h grid/shared/typed_job.h grid/shared/images.h opencl/numbers.cl
    grid/shared/typed_threads.h
    opencl/vendor.cl opencl/word.cl opencl/selected.cl opencl/indices.cl opencl/copies.cl
    opencl/fills.cl opencl/vectors.cl opencl/flat.cl opencl/faces.cl opencl/tiles.cl opencl/entry.cl)
  stridefill_component(opencl_kernels SOURCES "${CMAKE_CURRENT_BINARY_DIR}/opencl_source.cpp")
endif()
