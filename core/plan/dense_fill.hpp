#pragma once

#include "core/launch/backend.hpp"

namespace stridefill::detail {

/// A short cut for the commonest small call, in which checking and planning would be most of the
/// cost: one number into a dense array. Gives the plan that the long way does, with its bytes in
/// `value`. Returns false for any other call, and for any that looks wrong.
bool plan_dense_fill(const Backend& backend, const Call& call, unsigned char* value, Plan& plan);

}  // namespace stridefill::detail
