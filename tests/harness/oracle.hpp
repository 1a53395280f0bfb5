/// \file
/// What each operation means, as one plain loop that shares no code with the library.
#pragma once

#include <vector>

#include "scene.hpp"

namespace stridefill::test {

/// Takes the steps on `allocations`, element by element, and returns what they then hold.
std::vector<Bytes> oracle(const std::vector<Step>& steps, std::vector<Bytes> allocations);

}  // namespace stridefill::test
