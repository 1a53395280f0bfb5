stridefill_component(host_kernels LINK hwy::hwy SOURCES share.cpp short_runs.cpp stencil_writer.cpp)
