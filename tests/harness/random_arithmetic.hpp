/// \file
/// Random steps that compute. No result is a NaN, whose payload would be open.
#pragma once

#include "scene.hpp"

namespace stridefill::test {

enum class Arithmetic { combining, scatter, walls, reduction };

inline const std::vector<Arithmetic> all_arithmetic = {Arithmetic::combining, Arithmetic::scatter,
                                                       Arithmetic::walls, Arithmetic::reduction};

/// Adds a step of this kind on about so many elements.
void add_arithmetic(Scene& scene, Arithmetic kind, std::int64_t elements);

/// Gives each element of a floating or complex array a finite number. Some are zeros, subnormal, or
/// ties of a narrower type. With `extremes`, some overflow a narrower type too.
void write_numbers(Scene& scene, const Array& array, bool extremes = false);

}  // namespace stridefill::test
