#pragma once

#include "core/launch/backend.hpp"

namespace stridefill::detail {

/// A short cut for the commonest small call, in which checking and planning would be most of the
/// cost: one number into a dense array. Enqueues the plan that the long way gives. Returns false,
/// with nothing done, for any other call, and for any that looks wrong.
bool enqueue_dense_fill(Backend& backend, const Call& call, Tuning tuning);

}  // namespace stridefill::detail
