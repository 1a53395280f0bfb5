# Builds TARGET in BUILD_DIR, which must fail and print every message that SOURCE announces.
execute_process(COMMAND "${CMAKE_COMMAND}" --build "${BUILD_DIR}" --target "${TARGET}"
  OUTPUT_VARIABLE output ERROR_VARIABLE output)
file(STRINGS "${SOURCE}" lines REGEX "// refused: ")
if(NOT lines)
  message(FATAL_ERROR "${SOURCE} announces no message")
endif()
# Clang prints an apostrophe in a message with a backslash before it.
string(REPLACE "\\" "" output "${output}")
foreach(line IN LISTS lines)
  string(REGEX REPLACE ".*// refused: " "stridefill: " expected "${line}")
  string(FIND "${output}" "${expected}" position)
  if(position EQUAL -1)
    message(FATAL_ERROR "The compiler did not say \"${expected}\":\n${output}")
  endif()
endforeach()
