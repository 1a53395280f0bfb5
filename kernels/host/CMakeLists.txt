stridefill_component(host_kernels LINK hwy::hwy SOURCES
  cpu.cpp dispatch.cpp kernel_choice.cpp plain_copy.cpp short_runs.cpp table_writer.cpp)
