/// \file
/// The memory that all the cases of one device share.
#pragma once

#include <stridefill/buffer.hpp>

#include "peers/implementation.hpp"

namespace perf {

/// The bytes that operands need.
struct Footprint {
  Index destination = 1;
  Index mask = 1;  ///< Or index list.
  Index source = 1;
  Index host = 1;  ///< The host's side of a transfer.

  /// Room for either.
  Footprint merged(const Footprint& other) const;
  Index total() const { return destination + mask + source + host; }
  bool fits(const Device& device) const;
};

/// How many bytes after the destination's allocation are checked for stray writes.
inline constexpr Index guard_bytes = 256;

Footprint footprint_of(const Case& c);

/// Masks and sources repeat these, so that they are quick to make and known without a download.
/// They are too long for a branch predictor to learn.
const Bytes& mask_pattern(MaskKind kind, Index element_size = 1);
const Bytes& source_pattern();

class Workspace {
 public:
  using Buffer = stridefill::Buffer<unsigned char>;

  Workspace(const stridefill::Queue& queue, const Footprint& footprint);

  /// Puts in place all that `c` reads. If it works in place, the destination gets the sources'
  /// pattern.
  void load(const Case& c);

  Handles handles(const Case& c) const;
  const Buffer& destination(const Case& c) const;

 private:
  /// A buffer whose first `length` bytes repeat `pattern`.
  struct Input {
    void load(const Bytes& wanted, Index wanted_length);
    /// Call this when something else is written to the buffer.
    void forget() { length = 0; }

    Buffer buffer;
    const Bytes* pattern = nullptr;
    Index length = 0;
  };

  Input destination_;
  Input mask_;
  Input source_;
  Input host_;
};

}  // namespace perf
