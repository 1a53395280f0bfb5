#include "verify/verifier.hpp"

#include <algorithm>
#include <stdexcept>

#include "verify/oracle.hpp"

namespace perf {
namespace {

constexpr unsigned char background = 0xA5;
/// These trade the chance of seeing a local fault against a few milliseconds for each case.
constexpr Index window_count = 32;
constexpr Index window_elements = 4096;

/// Where the windows start, in elements.
Indices window_starts(const Case& c) {
  const Index last = c.array.allocated() - window_elements;
  const Layout whole = layout_of(c.array);
  const Layout view = nest_loops({whole, whole, whole})[0];
  Indices starts = {last, view.offset - window_elements / 2, view.end() - window_elements / 2};
  // The shift keeps the windows from meeting every block of a batch at the same place.
  for (Index i = 0; i < window_count; ++i) starts.push_back((last / window_count + 1009) * i);
  for (Index& start : starts) start = std::clamp<Index>(start, 0, last);
  return starts;
}

}  // namespace

Verifier::Verifier(const Case& c, bool everything) {
  const Index allocated = c.array.allocated();
  const Index size = c.array.element_size();
  everything = everything || allocated <= window_count * window_elements;
  const Index length = everything ? allocated : window_elements;
  Oracle oracle(c);
  for (const Index start : everything ? Indices{0} : window_starts(c)) {
    const Index guard = start + length == allocated ? guard_bytes : 0;
    Window window{static_cast<std::size_t>(start * size),
                  Bytes(static_cast<std::size_t>(length * size + guard), background),
                  {}};
    if (c.works_in_place()) {
      read_source_pattern(start * size, window.before.size(), window.before.data());
    }
    window.expected = window.before;
    for (Index i = 0; i < length; ++i) oracle.write(start + i, window.expected.data() + i * size);
    windows_.push_back(std::move(window));
  }
}

void Verifier::check(const Workspace::Buffer& destination, const std::function<void()>& run) const {
  for (const Window& window : windows_) {
    destination.upload(window.before.data(), window.before.size(), window.first_byte);
  }
  run();
  Bytes bytes;
  for (const Window& window : windows_) {
    bytes.resize(window.expected.size());
    destination.download(bytes.data(), bytes.size(), window.first_byte);
    if (bytes == window.expected) continue;
    const auto [found, wanted] = std::mismatch(bytes.begin(), bytes.end(), window.expected.begin());
    const std::size_t at = window.first_byte + static_cast<std::size_t>(found - bytes.begin());
    throw std::runtime_error("wrong bytes: byte " + std::to_string(at) + " is " +
                             std::to_string(*found) + " and should be " + std::to_string(*wanted));
  }
}

}  // namespace perf
