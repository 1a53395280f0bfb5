stridefill_component(host_kernels LINK hwy::hwy SOURCES plain_copy.cpp share.cpp short_runs.cpp stencil_writer.cpp)
