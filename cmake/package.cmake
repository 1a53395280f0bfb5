# Installs the CMake package and the pkg-config file, and sets up CPack.

include(CMakePackageConfigHelpers)
include("${CMAKE_CURRENT_LIST_DIR}/pkg_config.cmake")

get_target_property(library_type stridefill TYPE)
configure_package_config_file("${CMAKE_CURRENT_LIST_DIR}/stridefill-config.cmake.in"
  package/stridefill-config.cmake INSTALL_DESTINATION "${STRIDEFILL_PACKAGE_FOLDER}" NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(package/stridefill-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(DIRECTORY "${PROJECT_BINARY_DIR}/package/" DESTINATION "${STRIDEFILL_PACKAGE_FOLDER}")
install(FILES "${CMAKE_CURRENT_LIST_DIR}/kokkos.cmake" DESTINATION "${STRIDEFILL_PACKAGE_FOLDER}")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/stridefill")

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

# CPack finds the shared libraries that binaries use, but not what linking a static one needs.
set(development_packages libhwy-dev)
if(STRIDEFILL_HAS_OPENCL)
  list(APPEND development_packages ocl-icd-opencl-dev)
endif()
if(TARGET stridefill::mpi)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS mpi-default-dev)
endif()
if(STRIDEFILL_HAS_KOKKOS AND Kokkos_DIR MATCHES "^(/usr)?/lib/")
  if(TARGET trilinos_kokkoscore)
    list(APPEND development_packages libtrilinos-kokkos-dev)
  else()
    list(APPEND development_packages libkokkos-dev)
  endif()
endif()
if(BUILD_SHARED_LIBS)
  list(JOIN development_packages ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
else()
  list(JOIN development_packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_CONTACT "The stridefill project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_PACKAGE_DESCRIPTION "A C++ library on Kokkos and OpenCL, with interfaces for C and Fortran.")
include(CPack)
