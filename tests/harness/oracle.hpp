/// \file
/// What each operation means, as plain loops that share no code with the library.
#pragma once

#include <vector>

#include "scene.hpp"

namespace stridefill::test {

/// Takes the steps on `allocations`, element by element, and returns what they then hold.
std::vector<Bytes> oracle(const std::vector<Step>& steps, std::vector<Bytes> allocations);

/// Changes the sign of each part of the floating or complex element at `bytes`.
void negate(const Element& element, unsigned char* bytes);

/// Takes a `fill_boundary` step as it is defined: one axis after another, in ascending order, each
/// over the whole extent of the others. If the step accumulates, it is `reduce_halo`.
void sweep_boundary(const Step& step, std::vector<Bytes>& allocations);

}  // namespace stridefill::test
