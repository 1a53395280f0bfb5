# Writes the two modules that work round gfortran's faults. Their templates say why.

include(CheckSourceCompiles)

# Sets `result` to the intrinsic types that this gfortran has.
function(stridefill_gfortran_types result)
  set(types "character(len=*)")
  foreach(kind 1 2 4 8 10 16)
    foreach(pair "integer;logical" "real;complex")
      list(GET pair 0 type)
      string(TOUPPER STRIDEFILL_GFORTRAN_HAS_${type}_${kind} has_kind)
      if(kind GREATER 8)
        check_source_compiles(Fortran "${type}(${kind}) x\nend" ${has_kind} SRC_EXT f90)
      elseif(type STREQUAL "integer" OR kind GREATER 2)
        set(${has_kind} ON)
      endif()
      if(${has_kind})
        list(TRANSFORM pair APPEND "(${kind})")
        list(APPEND types ${pair})
      endif()
    endforeach()
  endforeach()
  set(${result} ${types} PARENT_SCOPE)
endfunction()

function(stridefill_generate_views output)
  stridefill_gfortran_types(types)
  set(view_names "")
  set(view_procedures "")
  foreach(type IN LISTS types)
    string(MAKE_C_IDENTIFIER "view_${type}" name)
    string(APPEND view_names "    module procedure ${name}\n")
    string(APPEND view_procedures "
  function ${name}(a, stat, errmsg) result(array)
    ${type}, pointer, asynchronous, intent(in) :: a(..)
    type(*), intent(inout), optional :: stat(..)
    character(len=*), intent(inout), optional :: errmsg
    type(sf_array) :: array

    if (associated(a)) then
      array = view_of(a, storage_size(a, c_size_t), stat, errmsg)
    else
      array = view_of(bits=0_c_size_t, stat=stat, errmsg=errmsg)
    end if
  end function
")
  endforeach()
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/views.f90.in" "${output}" @ONLY)
endfunction()

# Sets `result` to the procedure `name`, which hands its arguments to sf_<operation>. `dummies` and
# `declarations` are that one's. Each further argument, such as `src=2`, states an array's rank.
function(stridefill_forwarding_procedure result name operation dummies declarations)
  set(lines "")
  set(statements "")
  set(actuals "")
  foreach(dummy IN LISTS dummies)
    string(REGEX MATCH "(type\\([^)]*\\))([^\n]*) ::[^\n]* ${dummy}[(\n]" whole "${declarations}")
    set(type "${CMAKE_MATCH_1}")
    set(attributes "${CMAKE_MATCH_2}")
    set(shape "(..)")
    set(describe "")
    if(dummy STREQUAL "queue")
      set(shape "")
    elseif(dummy STREQUAL "errmsg")
      set(type "class(*)")
      set(shape "")
      set(describe describe_scalar)
    elseif(dummy MATCHES "^(value|diagonal|off_diagonal)$" OR "${dummy}=0" IN_LIST ARGN)
      set(type "class(*)")
      set(describe describe_class)
    elseif(";${ARGN}" MATCHES ";${dummy}=([1-8])")
      string(REPEAT ",:" ${CMAKE_MATCH_1} colons)
      string(REGEX REPLACE "^,(.*)" "(\\1)" shape "${colons}")
      set(describe describe_array)
    endif()

    string(APPEND lines "    ${type}${attributes}, target :: ${dummy}${shape}\n")
    if(NOT describe)
      list(APPEND actuals ${dummy})
      continue()
    endif()
    list(APPEND actuals ${dummy}_)
    if(attributes MATCHES optional)
      # An argument that is not allocated is absent.
      string(APPEND lines "    type(description), allocatable :: ${dummy}_\n")
      string(APPEND statements "    if (present(${dummy})) then
      allocate (${dummy}_)
      call ${describe}(${dummy}_, ${dummy})
    end if\n")
    else()
      string(APPEND lines "    type(description) :: ${dummy}_\n")
      string(APPEND statements "    call ${describe}(${dummy}_, ${dummy})\n")
    endif()
  endforeach()
  list(JOIN dummies "," dummies)
  list(JOIN actuals "," actuals)
  set(${result} "
  subroutine ${name}(${dummies})
${lines}
${statements}    call any_${operation}(${actuals})
  end subroutine
" PARENT_SCOPE)
endfunction()

# Sets `result` to the ranks for which an operation gets a procedure, such as `a=3,src=2`.
# Rank 0 stands for every rank that is not stated, so it must come first.
function(stridefill_ranks_of result dummies)
  list(FILTER dummies INCLUDE REGEX "^(a|src|buffer)$")
  list(POP_FRONT dummies written read)
  set(cases "")
  foreach(rank RANGE 8)
    if(read)
      # Only a buffer or an sf_array takes a source of a higher rank than its own.
      set(highest_read_rank ${rank})
      if(rank LESS 2)
        set(highest_read_rank 8)
      endif()
      foreach(read_rank RANGE ${highest_read_rank})
        list(APPEND cases "${written}=${rank},${read}=${read_rank}")
      endforeach()
    else()
      list(APPEND cases "${written}=${rank}")
    endif()
  endforeach()
  set(${result} ${cases} PARENT_SCOPE)
endfunction()

# Reads the arguments of each operation from the module `operations`, so that they are written once.
function(stridefill_generate_front operations output)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${operations}")
  file(READ "${operations}" source)
  string(REGEX REPLACE "&\n *" "" source "${source}")
  string(REGEX MATCHALL "subroutine sf_[a-z_]+" names "${source}")
  list(TRANSFORM names REPLACE "subroutine sf_" "")
  set(renames "")
  set(generics "")
  set(procedures "")
  foreach(operation IN LISTS names)
    # The declarations end at the first empty line.
    string(REGEX MATCH "subroutine sf_${operation}\\(([^)]*)\\)\n(([^\n]+\n)+)" whole "${source}")
    set(declarations "${CMAKE_MATCH_2}")
    string(REPLACE ", " ";" dummies "${CMAKE_MATCH_1}")
    string(APPEND renames "  use stridefill_operations, only: any_${operation} => sf_${operation}\n")
    string(APPEND generics "\n  public :: sf_${operation}\n  interface sf_${operation}\n")
    if(STRIDEFILL_GFORTRAN_PASSES_IMAGINARY_PARTS)
      set(cases any_rank)
    else()
      stridefill_ranks_of(cases "${dummies}")
    endif()
    foreach(case IN LISTS cases)
      string(MAKE_C_IDENTIFIER "${operation}_${case}" name)
      string(REPLACE "," ";" ranks "${case}")
      stridefill_forwarding_procedure(procedure ${name} ${operation} "${dummies}" "${declarations}"
                                      ${ranks})
      string(APPEND generics "    module procedure ${name}\n")
      string(APPEND procedures "${procedure}")
    endforeach()
    string(APPEND generics "  end interface\n")
  endforeach()

  stridefill_gfortran_types(types)
  set(type_guards "")
  foreach(type IN LISTS types)
    string(APPEND type_guards
           "    type is (${type})\n      call describe_array(array, scalar)\n")
  endforeach()
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/front.f90.in" "${output}" @ONLY)
endfunction()

# Adds the modules to the object library `target`.
function(stridefill_add_gfortran_modules target)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/gfortran")
  stridefill_generate_views("${generated}/views.f90")
  target_sources(${target} PRIVATE "${generated}/views.f90" "${here}/descriptors.cpp")
  # descriptors.cpp defines an external procedure, under the name that it has by default.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:Fortran>:-funderscoring>)

  check_source_compiles(Fortran "
    complex z(2)
    call s(z%im)
    contains
    subroutine s(a)
      type(*) a(..)
    end subroutine
    end" STRIDEFILL_GFORTRAN_PASSES_IMAGINARY_PARTS SRC_EXT f90)
  stridefill_generate_front("${here}/../modules/operations.f90" "${generated}/front.f90")
  target_sources(${target} PRIVATE "${generated}/front.f90")
  # Optimising hundreds of procedures that only pass their arguments on would gain little.
  set_source_files_properties("${generated}/front.f90" PROPERTIES COMPILE_OPTIONS "-O1;-fno-inline")
endfunction()
