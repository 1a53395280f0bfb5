stridefill_component(host_kernels LINK hwy::hwy SOURCES
  cpu.cpp dispatch.cpp kernel_choice.cpp
  memory/scalar_loops.cpp memory/shuffles.cpp memory/vector_loops.cpp
  runs/index_check.cpp runs/long_runs.cpp runs/strided_runs.cpp
  fill/identity.cpp fill/table_fill.cpp
  mask/masked_blocks.cpp mask/masked_scalars.cpp mask/masked_table.cpp mask/masked_tiles.cpp
  copy/indexed.cpp copy/shuffled_copy.cpp
  transpose/tiled_copy.cpp transpose/tiling.cpp
  ghosts/faces.cpp ghosts/pencil_ends.cpp ghosts/pencils.cpp
  ghosts/halo_grid.cpp ghosts/row_ends.cpp ghosts/whole_halo.cpp
  typed/combine.cpp typed/scatter.cpp typed/walls.cpp)
stridefill_exact_arithmetic(stridefill_host_kernels)
