target_sources(stridefill_core PRIVATE conversion.cpp element_types.cpp side_value.cpp value.cpp)
target_sources(stridefill_core PRIVATE ../interface/reshape.cpp)
