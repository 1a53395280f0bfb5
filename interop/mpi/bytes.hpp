/// \file
/// Numbers as bytes, for what ranks tell each other and for the keys of plans.
#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

namespace stridefill::mpi {

using Bytes = std::vector<unsigned char>;

[[gnu::noinline]] inline void put_bits(Bytes& bytes, std::uint64_t bits) {
  for (; bits >= 0x80; bits >>= 7U) bytes.push_back(static_cast<unsigned char>(bits | 0x80U));
  bytes.push_back(static_cast<unsigned char>(bits));
}

/// Appends an integer, seven bits to a byte with the sign first: -64 to 63 take one byte.
template <class Integer>
[[gnu::always_inline]] inline void put(Bytes& bytes, Integer number) {
  const auto value = static_cast<std::int64_t>(number);
  std::uint64_t bits = static_cast<std::uint64_t>(value) << 1U;
  if (value < 0) bits = ~bits;
  // Each run describes its halos in dozens of these.
  if (bits >= 0x80 || bytes.size() == bytes.capacity()) return put_bits(bytes, bits);
  bytes.push_back(static_cast<unsigned char>(bits));
}

/// Reads back what `put` has written. Past the end it reads zeros.
class Reader {
 public:
  Reader(const unsigned char* first, std::size_t count) noexcept
      : at_(first), end_(first + count) {}
  explicit Reader(const Bytes& bytes) noexcept : Reader(bytes.data(), bytes.size()) {}

  template <class Integer = std::int64_t>
  Integer next() noexcept {
    std::uint64_t bits = 0;
    for (unsigned shift = 0; at_ != end_ && shift < 64; shift += 7) {
      const unsigned char byte = *at_++;
      bits |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) break;
    }
    return static_cast<Integer>(
        static_cast<std::int64_t>((bits & 1U) != 0 ? ~(bits >> 1U) : bits >> 1U));
  }

 private:
  const unsigned char* at_;
  const unsigned char* end_;
};

inline std::int64_t round_up(std::int64_t bytes, std::int64_t unit) noexcept {
  return (bytes + unit - 1) / unit * unit;
}

}  // namespace stridefill::mpi
