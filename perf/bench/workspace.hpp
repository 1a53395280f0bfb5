/// \file
/// The memory that all the cases of one device share.
#pragma once

#include <stridefill/buffer.hpp>

#include "implementation.hpp"

namespace perf {

/// The bytes that operands need.
struct Footprint {
  Index destination = 1;
  Index mask = 1;
  Index source = 1;

  /// Room for either.
  Footprint merged(const Footprint& other) const;
  Index total() const { return destination + mask + source; }
  bool fits(const Device& device) const;
};

/// How many bytes after the destination's allocation are checked for stray writes.
inline constexpr Index guard_bytes = 256;

Footprint footprint_of(const Case& c);

/// Masks and sources repeat these, so that they are quick to make and known without a download.
/// They are too long for a branch predictor to learn.
const Bytes& mask_pattern(MaskKind kind);
const Bytes& source_pattern();

class Workspace {
 public:
  using Buffer = stridefill::Buffer<unsigned char>;

  Workspace(const stridefill::Queue& queue, const Footprint& footprint);

  /// Puts in place the mask and the source of `c`.
  void load(const Case& c);

  Handles handles() const;
  const Buffer& destination() const { return destination_; }

 private:
  /// A buffer whose first `length` bytes repeat `pattern`.
  struct Input {
    void load(const Bytes& wanted, Index wanted_length);

    Buffer buffer;
    const Bytes* pattern = nullptr;
    Index length = 0;
  };

  Buffer destination_;
  Input mask_;
  Input source_;
};

}  // namespace perf
