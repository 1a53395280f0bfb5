target_sources(stridefill_core PRIVATE conversion.cpp element_types.cpp value.cpp)
target_sources(stridefill_core PRIVATE ../interface/reshape.cpp)
