/// \file
/// The library's version.
#pragma once

#include <stridefill/export.hpp>

namespace stridefill {

namespace without_adl {

/// The version of the linked library, as "major.minor.patch".
STRIDEFILL_EXPORT const char* version() noexcept;

}  // namespace without_adl

}  // namespace stridefill
