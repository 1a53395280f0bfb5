# Compiles the code blocks of the README and the manual; extract_blocks.py tells how.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GLOB pages CONFIGURE_DEPENDS
  "${stridefill_SOURCE_DIR}/README.md" "${stridefill_SOURCE_DIR}/docs/*.md"
  "${stridefill_SOURCE_DIR}/docs/developers/*.md")
set(tutorial "${stridefill_SOURCE_DIR}/docs/tutorial.md")
list(REMOVE_ITEM pages "${tutorial}") # Its blocks are one program, which a test builds and runs.
add_custom_command(OUTPUT blocks.cpp blocks.c blocks.F90
  COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/extract_blocks.py" . ${pages}
  DEPENDS extract_blocks.py ${pages}
  VERBATIM)

add_library(stridefill_docs OBJECT blocks.cpp blocks.c)
set_target_properties(stridefill_docs PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(stridefill_docs PRIVATE -O0
  $<$<COMPILE_LANGUAGE:C>:-Werror=implicit-function-declaration -Werror=incompatible-pointer-types>
  $<$<COMPILE_LANGUAGE:CXX>:-Wno-return-type>) # Only `main` may end without a return, and is renamed.
target_compile_definitions(stridefill_docs PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(stridefill_docs PRIVATE stridefill::stridefill)

foreach(part kokkos opencl sparse mpi)
  if(TARGET stridefill::${part})
    target_link_libraries(stridefill_docs PRIVATE stridefill::${part})
    target_compile_definitions(stridefill_docs PRIVATE HAS_${part})
  endif()
endforeach()
foreach(part dlpack opencv)
  string(TOUPPER STRIDEFILL_${part}_INCLUDE_DIR folder)
  if(${folder})
    target_include_directories(stridefill_docs SYSTEM PRIVATE "${${folder}}")
    target_compile_definitions(stridefill_docs PRIVATE HAS_${part})
  endif()
endforeach()
if(TARGET stridefill::fortran)
  target_sources(stridefill_docs PRIVATE blocks.F90)
  target_link_libraries(stridefill_docs PRIVATE stridefill::fortran)
endif()
if(TARGET stridefill::mpi_fortran)
  target_link_libraries(stridefill_docs PRIVATE stridefill::mpi_fortran)
  target_compile_definitions(stridefill_docs PRIVATE HAS_mpi_fortran)
endif()

if(STRIDEFILL_INSTALL AND TARGET stridefill::kokkos)
  add_test(NAME docs.tutorial
    COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/follow_tutorial.py" "${tutorial}"
            "${PROJECT_BINARY_DIR}")
  set(environment "CXX=${CMAKE_CXX_COMPILER}" "CMAKE_GENERATOR=${CMAKE_GENERATOR}")
  set_tests_properties(docs.tutorial PROPERTIES LABELS "consumers;slow" ENVIRONMENT "${environment}")
endif()

add_test(NAME docs.links
  COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/check_links.py" "${stridefill_SOURCE_DIR}")
