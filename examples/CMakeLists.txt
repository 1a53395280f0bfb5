# The program stridefill_example_<name>, built as <name>, with the libraries that follow.
function(stridefill_example name)
  add_executable(stridefill_example_${name} ${name}.cpp)
  set_target_properties(stridefill_example_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(stridefill_example_${name} PRIVATE ${ARGN})
  stridefill_warnings(stridefill_example_${name})
endfunction()

stridefill_example(portable stridefill::stridefill)
set(picture [[
############
#\\   \.o\.o\.o#
# \\  \.\.\.\.\.\.#
#  \\ \.\.\.\.\.\.#
#   \\\.o\.o\.o#
############
]])
add_test(NAME example.portable COMMAND stridefill_example_portable)
set_tests_properties(example.portable PROPERTIES
  PASS_REGULAR_EXPRESSION "${STRIDEFILL_DEFAULT_BACKEND}: [^\n]*\n${picture}")
foreach(backend IN LISTS STRIDEFILL_BACKENDS ITEMS host)
  add_test(NAME example.portable.${backend} COMMAND stridefill_example_portable ${backend})
  set_tests_properties(example.portable.${backend} PROPERTIES
    PASS_REGULAR_EXPRESSION "${backend}: [^\n]*\n${picture}")
endforeach()

if(TARGET stridefill::sparse)
  stridefill_example(poisson stridefill::sparse)
  add_test(NAME example.poisson COMMAND stridefill_example_poisson)
endif()

if(TARGET stridefill::kokkos)
  stridefill_example(cavity stridefill::kokkos)
  add_test(NAME example.cavity COMMAND stridefill_example_cavity)
endif()

if(TARGET stridefill::mpi_host)
  stridefill_example(unstructured stridefill::mpi_host)
  foreach(ranks 1 5)
    stridefill_mpi_test(example.unstructured.${ranks} ${ranks} stridefill_example_unstructured)
  endforeach()
endif()

if(TARGET stridefill::mpi AND TARGET stridefill::kokkos)
  stridefill_example(heat stridefill::kokkos stridefill::mpi)
  stridefill_example(shallow_water stridefill::kokkos stridefill::mpi)
  foreach(ranks 1 2 4)
    stridefill_mpi_test(example.heat.${ranks} ${ranks} stridefill_example_heat)
  endforeach()
  foreach(ranks 3 6)
    stridefill_mpi_test(example.shallow_water.${ranks} ${ranks} stridefill_example_shallow_water
      41 shallow_water_${ranks}.ppm)
  endforeach()
else()
  message(STATUS "The heat and shallow-water examples are not built: they need Kokkos and MPI.")
endif()
