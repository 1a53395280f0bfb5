# Writes and installs stridefill.pc, which describes stridefill::stridefill.

# Appends to the list `libs` what links `target`'s dependencies, each after all that use it.
function(stridefill_append_dependencies target)
  get_property(items TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM items REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1")
  # Drops CMake's own markers, and flags that are meant for Kokkos's compiler launcher.
  list(FILTER items EXCLUDE REGEX "^(::@|\\$<|-D|$)")
  foreach(item IN LISTS items)
    set(flag "${item}")
    if(TARGET ${item})
      get_target_property(type ${item} TYPE)
      set(flag "$<TARGET_LINKER_FILE:${item}>")
      if(type STREQUAL "INTERFACE_LIBRARY")
        set(flag "")
      endif()
    elseif(NOT item MATCHES "^[-/]")
      set(flag "-l${item}")
    endif()
    list(REMOVE_ITEM libs "${flag}")
    list(APPEND libs ${flag})
    if(TARGET ${item})
      stridefill_append_dependencies(${item})
    endif()
  endforeach()
  set(libs ${libs} PARENT_SCOPE)
endfunction()

# An install holds one kind of library, so a static one's needs go in Libs, not in Libs.private.
set(libs "")
if(NOT BUILD_SHARED_LIBS)
  stridefill_append_dependencies(stridefill)
  if("hip" IN_LIST STRIDEFILL_BACKENDS)
    list(APPEND libs -lamdhip64) # hipcc adds it unasked, so Kokkos does not name it.
  endif()
  set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(REMOVE_ITEM cxx_runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
  list(TRANSFORM cxx_runtime PREPEND -l REGEX "^[^-/]")
  list(APPEND libs ${cxx_runtime})
endif()
list(JOIN libs " " libs)

file(RELATIVE_PATH to_headers
     "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(GENERATE OUTPUT "$<CONFIG>/stridefill.pc" CONTENT "libdir=\${pcfiledir}/..
includedir=\${pcfiledir}/${to_headers}

Name: stridefill
Description: ${PROJECT_DESCRIPTION}
Version: ${PROJECT_VERSION}
Cflags: -I\${includedir}
Libs: -L\${libdir} -lstridefill ${libs}
")
install(FILES "${PROJECT_BINARY_DIR}/$<CONFIG>/stridefill.pc"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
