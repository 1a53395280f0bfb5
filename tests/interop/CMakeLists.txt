# The GoogleTest program stridefill_<name>_tests.
function(stridefill_interop_program name)
  stridefill_test_program(${name}_tests ${ARGN})
  if(STRIDEFILL_HAS_OPENCL)
    target_link_libraries(stridefill_${name}_tests PRIVATE stridefill::opencl)
    target_compile_definitions(stridefill_${name}_tests PRIVATE
      STRIDEFILL_HAS_OPENCL CL_TARGET_OPENCL_VERSION=120)
  endif()
endfunction()

# The same, and a test that runs all of it.
function(stridefill_interop_tests name)
  stridefill_interop_program(${name} ${ARGN})
  add_test(NAME interop.${name} COMMAND stridefill_${name}_tests)
endfunction()

# The C99 program stridefill_<name>_test.
function(stridefill_c_tests name source)
  set(target stridefill_${name}_test)
  add_executable(${target} ${source} c_fixture.c)
  set_target_properties(${target} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
  target_link_libraries(${target} PRIVATE stridefill::stridefill)
  stridefill_warnings(${target})
endfunction()

stridefill_c_tests(c c_test.c)
stridefill_test_each_backend(c stridefill_c_test)
stridefill_c_tests(c_copies c_copies_test.c)
stridefill_test_each_backend(c_copies stridefill_c_copies_test)

stridefill_interop_tests(adapter
  adapters_test.cpp dlpack_test.cpp fuzz_target.cpp fuzz_test.cpp mdspan_test.cpp)
if(STRIDEFILL_DLPACK_INCLUDE_DIR)
  target_include_directories(stridefill_adapter_tests SYSTEM PRIVATE
    "${STRIDEFILL_DLPACK_INCLUDE_DIR}")
  target_compile_definitions(stridefill_adapter_tests PRIVATE STRIDEFILL_HAS_DLPACK)
endif()

if(TARGET stridefill::kokkos)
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
find_path(STRIDEFILL_OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv5 opencv4)
find_library(STRIDEFILL_OPENCV_LIBRARY opencv_core)
if(STRIDEFILL_OPENCV_INCLUDE_DIR AND STRIDEFILL_OPENCV_LIBRARY)
  stridefill_interop_program(opencv opencv_test.cpp)
  target_include_directories(stridefill_opencv_tests SYSTEM PRIVATE
    "${STRIDEFILL_OPENCV_INCLUDE_DIR}")
  target_link_libraries(stridefill_opencv_tests PRIVATE "${STRIDEFILL_OPENCV_LIBRARY}")
  # The tests on a cv::UMat wait for many OpenCL kernels to compile.
  set(on_umat "OpenCv/1.*:OpenCvUMat.*")
  stridefill_test(interop.opencv opencv_tests "-${on_umat}")
  if(STRIDEFILL_HAS_OPENCL)
    stridefill_test(interop.opencv_umat opencv_tests "${on_umat}" slow)
    # Left alone, OpenCV takes only a GPU.
    set_tests_properties(interop.opencv interop.opencv_umat PROPERTIES
      ENVIRONMENT "OPENCV_OPENCL_DEVICE=:GPU|CPU:")
  endif()
  if("opencl" IN_LIST STRIDEFILL_EXPECT)
    set_tests_properties(interop.opencv_umat PROPERTIES
      FAIL_REGULAR_EXPRESSION "SKIPPED|Running 0 tests from")
  endif()
else()
  stridefill_missing_part(opencv "OpenCV was not found")
endif()

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(stridefill_c_fuzzer fuzz_target.cpp)
  target_link_libraries(stridefill_c_fuzzer PRIVATE stridefill::stridefill)
  target_link_options(stridefill_c_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
