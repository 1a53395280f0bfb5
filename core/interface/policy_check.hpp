#pragma once

#include <stridefill/policy.hpp>

namespace stridefill::detail {

/// Refuses a policy with a field outside its stated range.
void check_policy(const char* operation, const Policy& policy);

}  // namespace stridefill::detail
