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

/// Lopsided or nearly equal extents, whose product is at most `elements`.
Numbers random_extents(Random& random, std::size_t rank, std::int64_t elements);

/// Of any size, and most often a common one. A third of them can be negated.
Element random_element(Random& random);
Element random_mask_element(Random& random);

/// Gives the step the inputs and options that its operation needs. A `pack` takes the layout of the
/// step's destination for its face, and gets a new buffer as its destination.
void complete_at_random(Scene& scene, Step& step);

/// Adds any operation on a new destination of at most `elements` elements.
void add_random_step(Scene& scene, std::int64_t elements);

/// The same for this operation.
void add_random_step(Scene& scene, Operation operation, std::int64_t elements);

/// Adds an `upload` or a `download` between new arrays, and makes allocation 0 the host's.
Step& add_transfer(Scene& scene, Operation operation, const Element& element, const Layout& host,
                   const Layout& device);

/// Adds steps that write and read overlapping slices of three arrays.
void add_entangled_steps(Scene& scene, std::int64_t elements, std::int64_t steps);

/// A mask or source that broadcasts to the step's destination in one of the legal ways.
Array random_input(Scene& scene, const Step& step, const Element& element, std::int64_t alignment);

}  // namespace stridefill::test
