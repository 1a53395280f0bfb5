stridefill_component(opencl_backend LINK OpenCL::OpenCL SOURCES
  batch_table.cpp devices.cpp forks.cpp host_fallback.cpp mailbox.cpp memory.cpp opencl_backend.cpp
  programs.cpp queues.cpp status.cpp variant.cpp)
