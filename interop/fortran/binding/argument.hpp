/// \file
/// An argument of a Fortran procedure, as modules/arguments.F90.in describes it.
#pragma once

#include <cstdint>

#include <stridefill/index_list.hpp>

namespace stridefill::fortran {

/// An intrinsic type without its kind, or one of the module's own types.
enum class Category : int {
  absent,
  integer,
  logical,
  real,
  complex,
  character,
  view,
  side,
  boundary,
  other
};

/// Of an absent argument only `category` is set, and of too high a rank only that and `rank`.
struct Argument {
  Category category;
  int kind;
  int rank;
  /// Not 0 if gfortran has passed a component with a wrong address or wrong strides.
  int is_misplaced;
  void* address;
  std::int64_t element_size;
  /// An empty dimension may have a negative extent. The last of an assumed-size array has -1.
  std::int64_t extents[max_rank];
  std::int64_t byte_strides[max_rank];

  bool is_present() const noexcept { return category != Category::absent; }
};

}  // namespace stridefill::fortran
