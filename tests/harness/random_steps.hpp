/// \file
/// Random layouts, policies and steps, all of them legal.
#pragma once

#include <cstdint>

#include "scene.hpp"

namespace stridefill::test {

Policy random_policy(Random& random, Policy defaults);

/// Permuted, padded, stepped and reversed at random. Bytes move by multiples of `alignment`.
Layout random_layout(Random& random, const Numbers& extents, const Element& element,
                     std::int64_t alignment);

Element random_mask_element(Random& random);

/// Gives the step the inputs and options that its operation needs.
void complete_at_random(Scene& scene, Step& step);

/// Adds any operation on a new destination of at most `elements` elements.
void add_random_step(Scene& scene, std::int64_t elements);

/// Adds steps that write and read overlapping slices of three arrays.
void add_entangled_steps(Scene& scene, std::int64_t elements, std::int64_t steps);

}  // namespace stridefill::test
