find_package(CLI11 REQUIRED)

# Only this file goes through Kokkos's compiler.
add_library(stridefill_arithmetic_trials OBJECT trials.cpp)
target_include_directories(stridefill_arithmetic_trials PRIVATE ../bench)
target_link_libraries(stridefill_arithmetic_trials PRIVATE stridefill::kokkos)
stridefill_warnings(stridefill_arithmetic_trials)

add_executable(stridefill_arithmetic_benchmark main.cpp ../bench/run/timing.cpp)
target_include_directories(stridefill_arithmetic_benchmark PRIVATE ../bench)
target_link_libraries(stridefill_arithmetic_benchmark PRIVATE
  stridefill_arithmetic_trials stridefill::stridefill CLI11::CLI11)
target_compile_options(stridefill_arithmetic_benchmark PRIVATE ${STRIDEFILL_HOST_ONLY_FLAG})
stridefill_warnings(stridefill_arithmetic_benchmark)
# Optimising the parser takes long, and nothing that is timed lies in this file.
if(NOT "cuda" IN_LIST STRIDEFILL_BACKENDS)
  set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
