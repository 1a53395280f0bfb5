# Writes the modules that depend on the compiler's list of types.
#
# A file in generics/ is one procedure. It is repeated for every combination of the types that its
# placeholders @a@, @src@, @mask@ and @indices@ take, and @n@ numbers the copies. One
# procedure with class(*) would not do: gfortran passes a component such as cells%rho wrongly to
# that, and ifx an array of assumed rank.

# Sets `mask_types` and `indices_types` for these types of `a` and `src`, and `describe` to the
# function that takes them. They are only read, so class(*) serves, but gfortran before 16
# cannot even read a component through that. It gets a copy for each type of mask too, beside the
# common kinds only: the time that `use stridefill` takes grows with the square of their number.
function(stridefill_selector_types a src)
  set(mask_types "class(*)" PARENT_SCOPE)
  set(indices_types "class(*)" PARENT_SCOPE)
  set(describe describe PARENT_SCOPE)
  if(a MATCHES "[(][48][)]" AND NOT src STREQUAL "type(sf_array)"
     AND CMAKE_Fortran_COMPILER_ID STREQUAL "GNU"
     AND CMAKE_Fortran_COMPILER_VERSION VERSION_LESS 16)
    set(indices_types "integer(4)" "integer(8)" "type(sf_array)")
    set(indices_types ${indices_types} PARENT_SCOPE)
    set(mask_types "logical(4)" "logical(1)" "logical(2)" "logical(8)" "integer(1)" "integer(2)"
                   ${indices_types} PARENT_SCOPE)
    set(describe describe_array PARENT_SCOPE)
  endif()
endfunction()

# Appends the generic sf_<name> to the variables `interfaces` and `procedures`, for the list
# `a_types`. A source has the type of `a`, unless one of the two is a view. Where it may be
# converted it can also have the other of the kinds 4 and 8, and `converted` is then not optional.
function(stridefill_add_generic name)
  set(file "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/generics/${name}.f90.in")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(READ "${file}" template)
  string(APPEND interfaces "  public :: sf_${name}\n  interface sf_${name}\n")
  set(n 0)
  foreach(a IN LISTS a_types)
    string(REGEX MATCH "[a-z]+" category "${a}")
    if(NOT template MATCHES "@src@")
      set(src_types ${a})
    elseif(a STREQUAL "type(sf_array)")
      set(src_types ${a_types})
    else()
      set(src_types ${a} "type(sf_array)")
    endif()
    set(other_kind "")
    if(template MATCHES "@unless_kinds_differ@" AND a MATCHES "^(real|complex)[(]([48])[)]")
      math(EXPR kind "12 - ${CMAKE_MATCH_2}")
      set(other_kind "${category}(${kind})")
    endif()
    foreach(src IN LISTS src_types other_kind)
      set(unless_kinds_differ ", optional")
      if(src STREQUAL other_kind)
        set(unless_kinds_differ "")
      endif()
      stridefill_selector_types(${a} ${src})
      set(selectors unused)
      if(template MATCHES "@(mask|indices)@")
        set(selectors ${${CMAKE_MATCH_1}_types})
      endif()
      foreach(mask IN LISTS selectors)
        set(indices ${mask})
        math(EXPR n "${n} + 1")
        string(CONFIGURE "${template}" copy @ONLY)
        string(APPEND procedures "\n${copy}")
        string(APPEND interfaces "    module procedure ${name}_${n}\n")
      endforeach()
    endforeach()
  endforeach()
  set(interfaces "${interfaces}  end interface\n" PARENT_SCOPE)
  set(procedures "${procedures}" PARENT_SCOPE)
endfunction()

# Writes modules/<module>.in to `folder` with the generics that follow, and adds it to `sources`.
function(stridefill_write_module module folder)
  set(interfaces "")
  set(procedures "")
  foreach(name IN LISTS ARGN)
    stridefill_add_generic(${name})
  endforeach()
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/modules/${module}.in" "${folder}/${module}"
                 @ONLY)
  set(sources ${sources} "${folder}/${module}" PARENT_SCOPE)
endfunction()

# Sets `result` to the modules that describe an argument to C++, in the order of their use.
function(stridefill_write_describing_modules result folder types)
  set(type_guards "")
  foreach(type IN LISTS types)
    string(REGEX MATCH "[a-z]+" category "${type}")
    string(APPEND type_guards "    type is (${type})\n"
      "      call set_type(x, ${category}_type, kind(element), storage_size(element, c_int64_t))\n")
  endforeach()
  set(note_elements "    select rank (a)\n    rank (0)\n      call note(x, 0, a)\n")
  set(subscripts "i(1)")
  foreach(rank RANGE 1 8)
    string(APPEND note_elements "    rank (${rank})
      first(:${rank}) = lbound(a, kind=c_int64_t)
      do dim = 0, ${rank}
        i(:${rank}) = first(:${rank}) + step(:${rank}, dim)
        call note(x, dim, a(${subscripts}))
      end do\n")
    math(EXPR next "${rank} + 1")
    string(APPEND subscripts ", i(${next})")
  endforeach()
  string(APPEND note_elements "    end select\n")
  set(sources "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/modules/types.f90")
  stridefill_write_module(arguments.F90 "${folder}")
  set(a_types ${types})
  stridefill_write_module(typed_arrays.F90 "${folder}" describe_array)
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Sets `result` to those, and the modules of `sf_view` and the operations.
function(stridefill_write_modules result folder types)
  stridefill_write_describing_modules(sources "${folder}" "${types}")
  set(a_types ${types})
  stridefill_write_module(views.F90 "${folder}" view)
  list(APPEND a_types "type(sf_array)")
  stridefill_write_module(operations.f90 "${folder}" fill masked_fill masked_copy set_identity
    fill_halo reduce_halo fill_indexed copy pack unpack gather scatter upload download)
  set(${result} ${sources} PARENT_SCOPE)
endfunction()
