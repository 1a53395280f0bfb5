# The program `plain`, and one for each of PARTS, each linked to its own stridefill target.
add_executable(plain plain.cpp)
target_link_libraries(plain PRIVATE stridefill::stridefill)
add_test(NAME plain COMMAND plain)

foreach(part IN LISTS PARTS)
  add_executable(${part} ${part}.cpp)
  target_link_libraries(${part} PRIVATE stridefill::${part})
  add_test(NAME ${part} COMMAND ${part})
endforeach()
