# stridefill_embed(output symbol files...)
# Generates the C++ file `output`, which defines `const char* const stridefill::detail::<symbol>` as
# the text of `files`, one after another. The build runs this same file as a script to do so.

if(CMAKE_SCRIPT_MODE_FILE)
  set(literals "")
  foreach(file IN LISTS FILES)
    file(READ "${file}" text)
    string(APPEND literals "\nR\"embedded(${text})embedded\"")
  endforeach()
  file(WRITE "${OUTPUT}" "#pragma GCC diagnostic ignored \"-Woverlength-strings\"
namespace stridefill::detail {
extern const char* const ${SYMBOL} =${literals};
}
")
  return()
endif()

function(stridefill_embed output symbol)
  cmake_path(ABSOLUTE_PATH output BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}" "-DSYMBOL=${symbol}" "-DFILES=${ARGN}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${ARGN} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    VERBATIM)
endfunction()
