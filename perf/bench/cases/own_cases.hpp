/// \file
/// The cases for the user's own arrays.
#pragma once

#include <set>

#include "cases/case.hpp"

namespace perf {

/// What the command line says about the user's arrays.
struct OwnArrays {
  std::vector<std::string> texts;
  Case options;                 ///< Holds the options that all the arrays share.
  std::set<std::string> flags;  ///< The flags that set those options, such as "--upper".
};

/// A case for each array and operation. With no operation named, the flags choose. `notes` gets a
/// line for each flag that none of the operations uses. Throws `std::invalid_argument`.
std::vector<Case> own_cases(const OwnArrays& arrays, const std::vector<std::string>& operations,
                            std::vector<std::string>& notes);

}  // namespace perf
