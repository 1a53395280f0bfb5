stridefill_component(host_kernels LINK hwy::hwy SOURCES
  cpu.cpp
  dispatch.cpp
  index_check.cpp
  kernel_choice.cpp
  copy/long_copies.cpp
  copy/medium_copies.cpp
  copy/short_copies.cpp
  fill/short_runs.cpp
  ghosts/faces.cpp
  ghosts/pencil_ends.cpp
  ghosts/pencils.cpp
  mask/table_writer.cpp
  memory/vector_copy.cpp
  transpose/shuffled_copies.cpp
  transpose/shuffles.cpp
  transpose/tile_copies.cpp
  transpose/tiling.cpp)
