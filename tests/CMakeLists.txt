find_package(GTest REQUIRED)

# The scenes, the oracle, and a `main` that holds a ScopeGuard.
add_library(stridefill_test_harness STATIC
  harness/backend_test.cpp
  harness/oracle.cpp
  harness/player.cpp
  harness/random_steps.cpp
  harness/scene.cpp)
target_include_directories(stridefill_test_harness PUBLIC .)
target_link_libraries(stridefill_test_harness PUBLIC stridefill::stridefill GTest::gtest)
list(JOIN STRIDEFILL_EXPECT "," expected)
set_source_files_properties(harness/backend_test.cpp PROPERTIES
  COMPILE_DEFINITIONS STRIDEFILL_EXPECT="${expected}")
stridefill_warnings(stridefill_test_harness)

# The program stridefill_<name>, from the sources that follow.
function(stridefill_test_program name)
  add_executable(stridefill_${name} ${ARGN})
  target_link_libraries(stridefill_${name} PRIVATE stridefill_test_harness)
  stridefill_warnings(stridefill_${name})
endfunction()

stridefill_test_program(conformance
  conformance/batch_test.cpp
  conformance/known_faults_test.cpp
  conformance/property_test.cpp
  conformance/refusal_test.cpp
  conformance/sweep_test.cpp)

set(backends ${STRIDEFILL_BACKENDS} host)
list(REMOVE_DUPLICATES backends)
foreach(backend IN LISTS backends)
  add_test(NAME conformance.${backend} COMMAND stridefill_conformance --gtest_filter=*/${backend})
endforeach()

foreach(folder consumers docs interop sparse)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    add_subdirectory(${folder})
  endif()
endforeach()
