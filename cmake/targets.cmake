# The functions with which each folder adds its part to the library.

if(STRIDEFILL_INSTALL)
  include(GNUInstallDirs)
  if(NOT DEFINED CMAKE_INSTALL_RPATH)
    # Installed files find each other wherever the folder is moved, and dependencies where they are.
    file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    set(CMAKE_INSTALL_RPATH "$ORIGIN" "$ORIGIN/${bin_to_lib}")
    set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
  endif()
endif()

# nvcc_wrapper and hipcc compile every file for the device unless told otherwise. Asking the
# compiler, rather than reading its name, also sees through an MPI wrapper.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" --version OUTPUT_VARIABLE banner ERROR_QUIET)
if(banner MATCHES "nvcc")
  set(STRIDEFILL_HOST_ONLY_FLAG --host-only)
elseif(banner MATCHES "HIP version")
  set(STRIDEFILL_HOST_ONLY_FLAG -xc++)
endif()

# Turns on this project's warnings, unless it is being built inside another.
function(stridefill_warnings target)
  if(NOT stridefill_IS_TOP_LEVEL)
    return()
  endif()
  set(flags -Wall -Wextra -Wshadow -Wconversion)
  if(NOT "cuda" IN_LIST STRIDEFILL_BACKENDS)
    list(APPEND flags -Wpedantic) # It objects to every line marker that nvcc writes.
  endif()
  if(STRIDEFILL_WERROR)
    list(APPEND flags -Werror)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${flags}>")
endfunction()

# stridefill_component(name [KOKKOS] SOURCES files... [LINK targets...])
# Makes the object library stridefill_<name> and puts its objects into the library. Only a KOKKOS
# component sees Kokkos and is compiled for the device.
function(stridefill_component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg KOKKOS "" "SOURCES;LINK")
  set(target stridefill_${name})
  add_library(${target} OBJECT ${arg_SOURCES})
  target_compile_features(${target} PUBLIC cxx_std_17)
  target_include_directories(${target} PUBLIC
    "${stridefill_SOURCE_DIR}" $<TARGET_PROPERTY:stridefill,INTERFACE_INCLUDE_DIRECTORIES>)
  set_target_properties(${target} PROPERTIES
    CXX_VISIBILITY_PRESET hidden C_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON)
  stridefill_warnings(${target})

  if(arg_KOKKOS)
    list(APPEND arg_LINK Kokkos::kokkos)
  else()
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${STRIDEFILL_HOST_ONLY_FLAG}>)
  endif()
  if(OpenCL::OpenCL IN_LIST arg_LINK)
    target_compile_definitions(${target} PRIVATE CL_TARGET_OPENCL_VERSION=120)
  endif()
  target_link_libraries(${target} PRIVATE ${arg_LINK})
  target_link_libraries(stridefill PRIVATE ${arg_LINK})
  target_sources(stridefill PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

# stridefill_public_headers(folder [WITHOUT patterns...])
# Adds a folder of public headers to the library's include path and to the install. The install
# leaves out the files that match a pattern: those of parts that are not built.
function(stridefill_public_headers folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" WITHOUT)
  cmake_path(ABSOLUTE_PATH folder)
  target_include_directories(stridefill PUBLIC "$<BUILD_INTERFACE:${folder}>")
  set(exclusions "")
  foreach(pattern IN LISTS arg_WITHOUT)
    list(APPEND exclusions PATTERN ${pattern} EXCLUDE)
  endforeach()
  if(STRIDEFILL_INSTALL)
    install(DIRECTORY "${folder}/" TYPE INCLUDE ${exclusions})
  endif()
endfunction()

# Offers `target` to users as stridefill::<name>, in the build tree and in the installed package.
function(stridefill_export target name)
  add_library(stridefill::${name} ALIAS ${target})
  # Before 1.0, a minor release may change the binary interface.
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} VERSION ${stridefill_VERSION}
    SOVERSION ${stridefill_VERSION_MAJOR}.${stridefill_VERSION_MINOR})
  if(STRIDEFILL_INSTALL)
    install(TARGETS ${target} EXPORT stridefill INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  endif()
endfunction()
