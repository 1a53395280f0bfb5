# The GoogleTest program stridefill_<name>_tests, and its test.
function(stridefill_interop_tests name)
  stridefill_test_program(${name}_tests ${ARGN})
  if(STRIDEFILL_HAS_OPENCL)
    target_link_libraries(stridefill_${name}_tests PRIVATE stridefill::opencl)
    target_compile_definitions(stridefill_${name}_tests PRIVATE
      STRIDEFILL_HAS_OPENCL CL_TARGET_OPENCL_VERSION=120)
  endif()
  add_test(NAME interop.${name} COMMAND stridefill_${name}_tests)
endfunction()

add_executable(stridefill_c_test c_test.c)
set_target_properties(stridefill_c_test PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
target_link_libraries(stridefill_c_test PRIVATE stridefill::stridefill)
stridefill_warnings(stridefill_c_test)
stridefill_test_each_backend(c stridefill_c_test)

stridefill_interop_tests(adapter adapters_test.cpp fuzz_target.cpp fuzz_test.cpp)
if(STRIDEFILL_DLPACK_INCLUDE_DIR)
  target_include_directories(stridefill_adapter_tests SYSTEM PRIVATE
    "${STRIDEFILL_DLPACK_INCLUDE_DIR}")
  target_compile_definitions(stridefill_adapter_tests PRIVATE STRIDEFILL_HAS_DLPACK)
endif()

if(STRIDEFILL_HAS_KOKKOS)
  stridefill_interop_tests(kokkos_array kokkos_arrays_test.cpp)
  target_link_libraries(stridefill_kokkos_array_tests PRIVATE stridefill::kokkos)
endif()

find_package(LAPACK QUIET)
if(LAPACK_FOUND)
  stridefill_interop_tests(lapack lapack_test.cpp)
  target_link_libraries(stridefill_lapack_tests PRIVATE LAPACK::LAPACK)
else()
  stridefill_missing_part(lapack "LAPACK was not found")
endif()

# Debian ships OpenCV's CMake package only with all of its modules, and core alone is needed.
find_path(STRIDEFILL_OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4)
find_library(STRIDEFILL_OPENCV_LIBRARY opencv_core)
if(STRIDEFILL_OPENCV_INCLUDE_DIR AND STRIDEFILL_OPENCV_LIBRARY)
  stridefill_interop_tests(opencv opencv_test.cpp)
  target_include_directories(stridefill_opencv_tests SYSTEM PRIVATE
    "${STRIDEFILL_OPENCV_INCLUDE_DIR}")
  target_link_libraries(stridefill_opencv_tests PRIVATE "${STRIDEFILL_OPENCV_LIBRARY}")
  # Left alone, OpenCV takes only a GPU.
  set_tests_properties(interop.opencv PROPERTIES ENVIRONMENT "OPENCV_OPENCL_DEVICE=:GPU|CPU:")
  if("opencl" IN_LIST STRIDEFILL_EXPECT)
    set_tests_properties(interop.opencv PROPERTIES FAIL_REGULAR_EXPRESSION "SKIPPED")
  endif()
else()
  stridefill_missing_part(opencv "OpenCV was not found")
endif()

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(stridefill_c_fuzzer fuzz_target.cpp)
  target_link_libraries(stridefill_c_fuzzer PRIVATE stridefill::stridefill)
  target_link_options(stridefill_c_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
