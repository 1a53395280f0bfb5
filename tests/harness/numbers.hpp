/// \file
/// The oracle's arithmetic, in the compiler's own types and the C library's functions.
#pragma once

#include "scene.hpp"

namespace stridefill::test {

/// The type of an element's parts: itself, unless it is complex.
Element part_of(const Element& element);

/// A real number of 2, 4 or 8 bytes. Writing rounds it to nearest even.
double read_real(ElementType type, const unsigned char* bytes);
void write_real(ElementType type, double value, unsigned char* bytes);

/// Converts the element at `from`, and stores it at `to` or combines it with what is there.
void deliver(const Element& from_element, const unsigned char* from, const Element& to_element,
             unsigned char* to, std::optional<Op> op);

/// What a wall's formula and `outward` make of the copied cell at `ghost`, in layer `k` = 1, 2, ...
void compute_ghost(const Wall& wall, const Element& element, const unsigned char* value,
                   std::int64_t k, bool on_nodes, bool is_outward, bool is_high,
                   unsigned char* ghost);

}  // namespace stridefill::test
