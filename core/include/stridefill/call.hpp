/// \file
/// What a call takes beside its queue: arrays, values and options.
#pragma once

#include <stridefill/adapter.hpp>
#include <stridefill/boundary.hpp>
#include <stridefill/identity.hpp>
#include <stridefill/value.hpp>

namespace stridefill {

/// What `masked_copy` does where the mask does not select.
enum class Unselected {
  keep,  ///< Nothing is written there.
  zero   ///< Every byte there becomes 0.
};

/// The order in which `pack` and `unpack` go through an array's indices.
enum class Order {
  row_major,    ///< The last index runs fastest, as in C.
  column_major  ///< The first does, as in Fortran.
};

}  // namespace stridefill
