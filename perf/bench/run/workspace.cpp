#include "run/workspace.hpp"

#include <algorithm>
#include <map>
#include <random>

#include <stridefill/backends.hpp>
#include <stridefill/operations.hpp>

namespace perf {
namespace {

constexpr std::size_t mask_period = 4'001'000;
/// A prime, so that a copy from the wrong row or channel shows.
constexpr std::size_t source_period = 4'000'037;

Bytes make_mask(MaskKind kind, std::size_t element_size) {
  const double threshold = chance_of(kind) * std::minstd_rand::max();
  const std::size_t run_length = kind == MaskKind::runs ? 1000 : 1;
  std::minstd_rand random(1);
  Bytes mask(mask_period * element_size);
  for (std::size_t first = 0; first < mask_period; first += run_length) {
    const unsigned char selected = static_cast<double>(random()) < threshold ? 1 : 0;
    for (std::size_t i = first; i < first + run_length; ++i) mask[i * element_size] = selected;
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
          std::max(source, other.source), std::max(host, other.host)};
}

bool Footprint::fits(const Device& device) const {
  return total() <= device.free_bytes &&
         std::max({destination, mask, source}) <= device.largest_allocation;
}

Footprint footprint_of(const Case& c) {
  const Layout mask = operands_of(c)[1];
  const Index size = c.array.element_size();
  Footprint footprint;
  footprint.destination = c.array.allocated() * size + guard_bytes;
  if (c.has_mask()) footprint.mask = mask.end() * c.mask_bytes;
  if (c.has_indices()) footprint.mask = mask.end() * Index{sizeof(std::int32_t)};
  if (c.has_source()) footprint.source = source_of(c).end() * size;
  if (c.bytes_also_read > 0) footprint.source = c.bytes_also_read;
  if (c.operation == Operation::upload) std::swap(footprint.host, footprint.source);
  if (c.operation == Operation::download) std::swap(footprint.host, footprint.destination);
  return footprint;
}

const Bytes& mask_pattern(MaskKind kind, Index element_size) {
  static std::map<std::pair<MaskKind, Index>, Bytes> patterns;
  Bytes& pattern = patterns[{kind, element_size}];
  if (pattern.empty()) pattern = make_mask(kind, static_cast<std::size_t>(element_size));
  return pattern;
}

const Bytes& source_pattern() {
  static const Bytes pattern = make_source();
  return pattern;
}

Workspace::Workspace(const stridefill::Queue& queue, const Footprint& footprint)
    : destination_{allocate(queue, footprint.destination)},
      mask_{allocate(queue, footprint.mask)},
      source_{allocate(queue, footprint.source)},
      host_{allocate(stridefill::host_queue(), footprint.host)} {}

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
  if (c.has_mask()) mask_.load(mask_pattern(c.mask, c.mask_bytes), footprint.mask);
  if (c.has_indices()) {
    const std::vector<std::int32_t> indices = indices_of(c);
    mask_.buffer.upload(reinterpret_cast<const unsigned char*>(indices.data()),
                        static_cast<std::size_t>(footprint.mask));
    mask_.forget();
  }
  if (c.has_source()) source_.load(source_pattern(), footprint.source);
  if (c.operation == Operation::upload) host_.load(source_pattern(), footprint.host);
  if (c.operation == Operation::download) host_.forget();
  if (c.works_in_place()) {
    destination_.load(source_pattern(), footprint.destination);
    destination_.forget();
  }
}

Handles Workspace::handles(const Case& c) const {
  const auto memory = [](const Buffer& buffer) { return buffer.view().descriptor().memory; };
  const Input& source = c.operation == Operation::upload ? host_ : source_;
  return {memory(source_.buffer).kind, memory(destination(c)).handle, memory(mask_.buffer).handle,
          memory(source.buffer).handle};
}

const Workspace::Buffer& Workspace::destination(const Case& c) const {
  return c.operation == Operation::download ? host_.buffer : destination_.buffer;
}

}  // namespace perf
