/// \file
/// What a call takes beside its queue: arrays, values and options.
#pragma once

#include <stridefill/adapter.hpp>
#include <stridefill/identity.hpp>
#include <stridefill/value.hpp>

namespace stridefill {

/// What `masked_copy` does where the mask does not select.
enum class Unselected {
  keep,  ///< Nothing is written there.
  zero   ///< Every byte there becomes 0.
};

}  // namespace stridefill
