# Checks that <name>.cpp.in, built against `library`, fails with the messages it announces.
function(stridefill_compile_test name library)
  configure_file(${name}.cpp.in ${name}.cpp COPYONLY)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  add_library(stridefill_${name} OBJECT EXCLUDE_FROM_ALL "${source}")
  target_link_libraries(stridefill_${name} PRIVATE ${library})
  set_target_properties(stridefill_${name} PROPERTIES
    EXPORT_COMPILE_COMMANDS OFF OPTIMIZE_DEPENDENCIES ON)
  add_test(NAME compile.${name} COMMAND "${CMAKE_COMMAND}" "-DBUILD_DIR=${CMAKE_BINARY_DIR}"
    -DTARGET=stridefill_${name} "-DSOURCE=${source}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/expect_messages.cmake")
  set_tests_properties(compile.${name} PROPERTIES RESOURCE_LOCK build_folder)
endfunction()

stridefill_compile_test(wrong_types stridefill::stridefill)
stridefill_compile_test(wrong_copies stridefill::stridefill)
stridefill_compile_test(wrong_temporary stridefill::stridefill)
if(TARGET stridefill::kokkos)
  stridefill_compile_test(wrong_containers stridefill::kokkos)
  stridefill_compile_test(wrong_space stridefill::kokkos)
endif()

if(CMAKE_EXPORT_COMPILE_COMMANDS)
  add_test(NAME compile.no_quoted_definition COMMAND "${CMAKE_COMMAND}"
    "-DCOMMANDS=${CMAKE_BINARY_DIR}/compile_commands.json"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/no_quoted_definition.cmake")
endif()
