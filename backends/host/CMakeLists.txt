stridefill_component(host_backend SOURCES host_backend.cpp host_work.cpp)
