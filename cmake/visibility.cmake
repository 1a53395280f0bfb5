# Which symbols leave the library.

# Kokkos 4.0 to 4.3 keep their GPU's state in inline static members, which the loader merges between
# libraries. If ours were hidden, they would be copies that nobody has initialised. A Kokkos that
# does not give its version may be one of these.
set(STRIDEFILL_KOKKOS_NEEDS_SYMBOLS OFF)
if(TARGET Kokkos::kokkoscore AND (NOT Kokkos_VERSION OR Kokkos_VERSION MATCHES "^4\\.[0-3](\\.|$)"))
  get_target_property(kokkos_type Kokkos::kokkoscore TYPE)
  if(NOT kokkos_type STREQUAL "STATIC_LIBRARY")
    set(STRIDEFILL_KOKKOS_NEEDS_SYMBOLS ON)
  endif()
endif()

# Compiles `target` so that only what is marked STRIDEFILL_EXPORT is visible, where that is safe.
function(stridefill_hide_symbols target uses_kokkos)
  if(NOT (uses_kokkos AND STRIDEFILL_KOKKOS_NEEDS_SYMBOLS))
    set_target_properties(${target} PROPERTIES
      CXX_VISIBILITY_PRESET hidden C_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  endif()
endfunction()

# Links the shared library `target` so that it exports only stridefill's names, where that is safe.
function(stridefill_limit_exports target)
  if(NOT BUILD_SHARED_LIBS OR NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    return()
  endif()
  set(kokkos_symbols "")
  if(STRIDEFILL_KOKKOS_NEEDS_SYMBOLS)
    # Members, statics in functions, and the guards and wrappers of both.
    set(kokkos_symbols "_ZN6Kokkos*; _ZZN*6Kokkos*; _ZGV*6Kokkos*; _ZT[HW]N6Kokkos*;")
  endif()
  set(exports "${CMAKE_CURRENT_BINARY_DIR}/exports.map")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map.in" "${exports}" @ONLY)
  target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}")
  set_target_properties(${target} PROPERTIES LINK_DEPENDS "${exports}")
endfunction()
