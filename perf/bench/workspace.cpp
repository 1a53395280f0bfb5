#include "workspace.hpp"

#include <algorithm>
#include <random>

#include <stridefill/operations.hpp>

namespace perf {
namespace {

constexpr std::size_t mask_period = 4'001'000;
/// A prime, so that a copy from the wrong row or channel shows.
constexpr std::size_t source_period = 4'000'037;

Bytes make_mask(std::size_t run_length, unsigned one_in) {
  std::minstd_rand random(1);
  Bytes mask;
  while (mask.size() < mask_period) {
    mask.insert(mask.end(), run_length, random() < std::minstd_rand::max() / one_in ? 1 : 0);
  }
  return mask;
}

Bytes make_source() {
  std::minstd_rand random(2);
  Bytes source(source_period);
  for (unsigned char& byte : source) byte = static_cast<unsigned char>(random() >> 8);
  return source;
}

/// The queue's threads touch the pages first, as they would in an application.
Workspace::Buffer allocate(const stridefill::Queue& queue, Index size) {
  Workspace::Buffer buffer(queue, {size});
  stridefill::fill(queue, buffer, 0);
  return buffer;
}

}  // namespace

Footprint Footprint::merged(const Footprint& other) const {
  return {std::max(destination, other.destination), std::max(mask, other.mask),
          std::max(source, other.source)};
}

bool Footprint::fits(const Device& device) const {
  return total() <= device.free_bytes && destination <= device.largest_allocation;
}

Footprint footprint_of(const Case& c) {
  const Layouts operands = operands_of(c);
  const Index size = c.array.element_size();
  return {c.array.allocated() * size + guard_bytes, c.has_mask() ? operands[1].end() : 1,
          c.operation == Operation::masked_copy ? operands[2].end() * size : 1};
}

const Bytes& mask_pattern(MaskKind kind) {
  static const Bytes patterns[] = {make_mask(1, 2), make_mask(1000, 2), make_mask(1, 100)};
  return patterns[static_cast<std::size_t>(kind)];
}

const Bytes& source_pattern() {
  static const Bytes pattern = make_source();
  return pattern;
}

Workspace::Workspace(const stridefill::Queue& queue, const Footprint& footprint)
    : destination_(allocate(queue, footprint.destination)),
      mask_{allocate(queue, footprint.mask)},
      source_{allocate(queue, footprint.source)} {}

void Workspace::Input::load(const Bytes& wanted, Index wanted_length) {
  if (pattern != &wanted) length = 0;
  pattern = &wanted;
  while (length < wanted_length) {
    const auto first = static_cast<std::size_t>(length);
    const std::size_t count = std::min(wanted.size(), buffer.size() - first);
    buffer.upload(wanted.data(), count, first);
    length += static_cast<Index>(count);
  }
}

void Workspace::load(const Case& c) {
  const Footprint footprint = footprint_of(c);
  if (c.has_mask()) mask_.load(mask_pattern(c.mask), footprint.mask);
  if (c.operation == Operation::masked_copy) source_.load(source_pattern(), footprint.source);
}

Handles Workspace::handles() const {
  const auto memory = [](const Buffer& buffer) { return buffer.view().descriptor().memory; };
  return {memory(destination_).kind, memory(destination_).handle, memory(mask_.buffer).handle,
          memory(source_.buffer).handle};
}

}  // namespace perf
