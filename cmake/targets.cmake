# The functions with which each folder adds its part to the library.

if(STRIDEFILL_INSTALL)
  include(GNUInstallDirs)
  set(STRIDEFILL_PACKAGE_FOLDER "${CMAKE_INSTALL_LIBDIR}/cmake/stridefill")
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

# Intel's compiler bends IEEE 754 unless told not to, and values must be converted exactly.
add_compile_options($<$<COMPILE_LANG_AND_ID:C,IntelLLVM>:-fp-model=precise>
                    $<$<COMPILE_LANG_AND_ID:CXX,IntelLLVM>:-fp-model=precise>)

file(READ "${CMAKE_CURRENT_LIST_DIR}/configured.hpp.in" configured)
string(CONFIGURE "${configured}" configured @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cmake/configured.hpp.in)
file(GENERATE OUTPUT "configured/$<CONFIG>/configured.hpp" CONTENT "${configured}")

# Lets `target` include "configured.hpp".
function(stridefill_use_configuration target)
  target_include_directories(${target} PRIVATE "${stridefill_BINARY_DIR}/configured/$<CONFIG>")
endfunction()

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

# Makes a library that components add their objects to, and offers it as stridefill::<name>.
function(stridefill_library target name)
  add_library(${target})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  target_compile_features(${target} PUBLIC cxx_std_17)
  target_link_libraries(${target} PRIVATE Threads::Threads)
  stridefill_limit_exports(${target})
  stridefill_export(${target} ${name})
endfunction()

# stridefill_component(name [KOKKOS] [INTO library] SOURCES files... [LINK targets...])
# Makes the object library stridefill_<name>. Its objects go into the library named, or else into
# the full one and, unless they need Kokkos or OpenCL, into the host-only one. Only a KOKKOS
# component sees Kokkos and is compiled for the device.
function(stridefill_component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg KOKKOS INTO "SOURCES;LINK")
  set(target stridefill_${name})
  add_library(${target} OBJECT ${arg_SOURCES})
  target_compile_features(${target} PUBLIC cxx_std_17)
  target_include_directories(${target} PUBLIC
    "${stridefill_SOURCE_DIR}" $<TARGET_PROPERTY:stridefill,INTERFACE_INCLUDE_DIRECTORIES>)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  stridefill_hide_symbols(${target} ${arg_KOKKOS})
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

  if(arg_INTO)
    set(libraries ${arg_INTO})
  elseif(arg_KOKKOS OR OpenCL::OpenCL IN_LIST arg_LINK)
    set(libraries stridefill)
  else()
    set(libraries stridefill stridefill_host)
  endif()
  foreach(library IN LISTS libraries)
    target_link_libraries(${library} PRIVATE ${arg_LINK})
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:${target}>)
  endforeach()
endfunction()

# For a target with typed kernels: each operation is rounded on its own, whatever the user's flags
# and the compiler's defaults.
function(stridefill_exact_arithmetic target)
  target_compile_options(${target} PRIVATE
    $<$<CXX_COMPILER_ID:IntelLLVM>:-fp-model=precise>
    "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang,IntelLLVM>:-fno-fast-math;-ffp-contract=off>")
endfunction()

# Links the object library of the Fortran module twice: as stridefill::fortran over the full
# library, and as stridefill::fortran_host over the host-only one.
function(stridefill_fortran_libraries objects module_folder)
  foreach(suffix "" _host)
    set(target stridefill_fortran${suffix})
    add_library(${target} $<TARGET_OBJECTS:${objects}>)
    target_link_libraries(${target} PRIVATE stridefill${suffix})
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${module_folder}>")
    stridefill_export(${target} fortran${suffix})
  endforeach()
endfunction()

# stridefill_public_headers(folder [WITHOUT patterns...])
# Adds a folder of public headers to the libraries' include paths and to the install. The install
# leaves out the files that match a pattern: those of parts that are not built.
function(stridefill_public_headers folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" WITHOUT)
  cmake_path(ABSOLUTE_PATH folder)
  target_include_directories(stridefill PUBLIC "$<BUILD_INTERFACE:${folder}>")
  target_include_directories(stridefill_host PUBLIC "$<BUILD_INTERFACE:${folder}>")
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
  # Each minor version may lay its structs and classes out anew, so each has a soname of its own.
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} VERSION ${stridefill_VERSION}
    SOVERSION ${stridefill_VERSION_MAJOR}.${stridefill_VERSION_MINOR})
  if(STRIDEFILL_INSTALL)
    # A file for each, so that the package can leave out a target whose dependencies are missing.
    install(TARGETS ${target} EXPORT stridefill_${name} INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
    install(EXPORT stridefill_${name} NAMESPACE stridefill:: FILE ${name}-target.cmake
            DESTINATION "${STRIDEFILL_PACKAGE_FOLDER}")
  endif()
endfunction()
