/// \file
/// Random widths and rules for ghost cells, all of them legal.
#pragma once

#include "scene.hpp"

namespace stridefill::test {

/// A wall with this rule for the step's destination. Its constant is random, and so is what it
/// negates, where the elements can be negated.
Wall random_wall(Scene& scene, const Step& step, Rule rule);

/// Whether a boundary keeps to what one launch must take: three haloed axes, constants of 256 bytes
/// in all, and negated channels below 64.
enum class Limits { one_launch, none };

/// Gives the step widths, walls and centrings.
void choose_boundary(Scene& scene, Step& step, Limits limits);

}  // namespace stridefill::test
