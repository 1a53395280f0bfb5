add_subdirectory(bench)

# The driver is one executable zip archive, which finds stridefill-bench beside itself.
# It runs under the system's Python, which has the system's matplotlib.
find_program(STRIDEFILL_PYTHON python3 HINTS /usr/bin REQUIRED)
set(driver "${CMAKE_CURRENT_BINARY_DIR}/stridefill-compare")
set(staging "${CMAKE_CURRENT_BINARY_DIR}/staging")
file(GLOB driver_files CONFIGURE_DEPENDS stridefill_compare/*.py stridefill_compare/templates/*)
add_custom_command(OUTPUT "${driver}" DEPENDS ${driver_files} VERBATIM
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${staging}"
  COMMAND "${CMAKE_COMMAND}" -E copy_directory
          "${CMAKE_CURRENT_SOURCE_DIR}/stridefill_compare" "${staging}/stridefill_compare"
  COMMAND "${STRIDEFILL_PYTHON}" -m zipapp "${staging}" --output "${driver}"
          --main stridefill_compare.command_line:main --python "${STRIDEFILL_PYTHON}")
add_custom_target(stridefill_compare ALL DEPENDS "${driver}")
add_dependencies(stridefill_compare stridefill-bench)

if(STRIDEFILL_INSTALL)
  install(TARGETS stridefill-bench)
  install(PROGRAMS "${driver}" TYPE BIN)
endif()

# Built only by `stridefill-compare compile-time`.
if(TARGET stridefill::kokkos)
  foreach(side library_calls kokkos_calls)
    add_library(stridefill_${side} OBJECT EXCLUDE_FROM_ALL compile_time/${side}.cpp)
    target_link_libraries(stridefill_${side} PRIVATE stridefill::kokkos)
  endforeach()
endif()

# Built only on request, and only by Clang.
add_executable(stridefill_array_fuzzer EXCLUDE_FROM_ALL
  fuzz/array_syntax_fuzzer.cpp bench/cases/array_syntax.cpp bench/cases/layout.cpp)
target_include_directories(stridefill_array_fuzzer PRIVATE bench ../core/include)
target_compile_features(stridefill_array_fuzzer PRIVATE cxx_std_17)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(stridefill_array_fuzzer PRIVATE ${sanitizers})
target_link_options(stridefill_array_fuzzer PRIVATE ${sanitizers})

if(TARGET stridefill::kokkos)
  add_subdirectory(arithmetic)
endif()
if(STRIDEFILL_HAS_FORTRAN)
  add_subdirectory(fortran)
endif()
if(TARGET stridefill::mpi)
  add_subdirectory(mpi)
endif()
# These suites are programs of their own, which the driver starts. `./dev compare` builds
# stridefill_compare_SUITE when the suite is asked for, so that target is there even without them.
foreach(suite arithmetic fortran exchange)
  set(program stridefill_${suite}_benchmark)
  add_custom_target(stridefill_compare_${suite})
  if(TARGET ${program})
    add_dependencies(stridefill_compare_${suite} ${program})
    if(STRIDEFILL_INSTALL)
      install(TARGETS ${program})
    endif()
  endif()
endforeach()

if(STRIDEFILL_BUILD_TESTS)
  add_subdirectory(tests)
endif()
