#include "peers/plain_write.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "peers/plain_write.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace perf::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// No wider than a line, so that whole lines are whole vectors.
using Words = hn::CappedTag<std::uint32_t, 16>;
using Vector = hn::Vec<Words>;

/// A fill reads and writes in turns of about this many bytes, so that the two overlap.
constexpr std::size_t turn_bytes = 1024;

HWY_INLINE Vector load(const unsigned char* first) {
  return hn::LoadU(Words(), reinterpret_cast<const std::uint32_t*>(first));
}

template <bool Streams>
HWY_INLINE void store(Vector vector, unsigned char* first) {
  if (Streams) {
    hn::Stream(vector, Words(), reinterpret_cast<std::uint32_t*>(first));
  } else {
    hn::StoreU(vector, Words(), reinterpret_cast<std::uint32_t*>(first));
  }
}

/// The bytes before the destination's first whole vector.
HWY_INLINE std::size_t head_of(const PlainBytes& bytes, std::size_t width) {
  return std::min(bytes.written, -reinterpret_cast<std::uintptr_t>(bytes.destination) % width);
}

template <bool Streams>
HWY_INLINE void fill_and_read(const PlainBytes bytes) {
  const std::size_t width = hn::Lanes(Words()) * sizeof(std::uint32_t);
  const Vector value = hn::Set(Words(), bytes.value * 0x01010101U);
  const std::size_t head = head_of(bytes, width);
  const std::size_t end = head + (bytes.written - head) / width * width;
  const std::size_t turns = bytes.read == 0 ? 1 : std::max(end, bytes.read) / turn_bytes + 1;
  const std::size_t read_per_turn = bytes.read / turns + 1;
  const std::size_t written_per_turn = end / turns + 1;
  Vector seen = hn::Zero(Words());
  std::size_t read = 0;
  std::size_t at = head;
  for (std::size_t turn = 1; turn <= turns; ++turn) {
    const std::size_t read_end = std::min(bytes.read, turn * read_per_turn);
    const std::size_t written_end = std::min(end, turn * written_per_turn);
    for (; read < read_end; read += width) seen = hn::Or(seen, load(bytes.source + read));
    for (; at < written_end; at += width) store<Streams>(value, bytes.destination + at);
  }
  std::memset(bytes.destination, bytes.value, head);
  std::memset(bytes.destination + end, bytes.value, bytes.written - end);
  // Keeps the compiler from dropping the loads.
  [[maybe_unused]] const volatile bool is_used = hn::AllTrue(Words(), hn::Eq(seen, value));
  if (Streams) hwy::FlushStream();
}

template <bool Streams>
HWY_INLINE void copy(const PlainBytes bytes) {
  const std::size_t width = hn::Lanes(Words()) * sizeof(std::uint32_t);
  std::size_t at = head_of(bytes, width);
  std::memcpy(bytes.destination, bytes.source, at);
  for (; at + width <= bytes.written; at += width) {
    store<Streams>(load(bytes.source + at), bytes.destination + at);
  }
  std::memcpy(bytes.destination + at, bytes.source + at, bytes.written - at);
  if (Streams) hwy::FlushStream();
}

void vector_fill(const PlainBytes& bytes) { fill_and_read<false>(bytes); }
void streaming_fill(const PlainBytes& bytes) { fill_and_read<true>(bytes); }
void vector_copy(const PlainBytes& bytes) { copy<false>(bytes); }
void streaming_copy(const PlainBytes& bytes) { copy<true>(bytes); }

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace perf::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace perf {

HWY_EXPORT(vector_fill);
HWY_EXPORT(streaming_fill);
HWY_EXPORT(vector_copy);
HWY_EXPORT(streaming_copy);
HWY_EXPORT(target_name);

std::vector<PlainWrite> plain_writes(bool copies, bool also_reads) {
  using Bytes = const PlainBytes&;
  if (copies) {
    return {{"memcpy", [](Bytes b) { std::memcpy(b.destination, b.source, b.written); }},
            {"vector copy",
             [](Bytes b) {
               HWY_DYNAMIC_DISPATCH(vector_copy)
               (b);
             }},
            {"streaming copy", [](Bytes b) {
               HWY_DYNAMIC_DISPATCH(streaming_copy)
               (b);
             }}};
  }
  std::vector<PlainWrite> ways = {{"vector stores",
                                   [](Bytes b) {
                                     HWY_DYNAMIC_DISPATCH(vector_fill)
                                     (b);
                                   }},
                                  {"streaming stores", [](Bytes b) {
                                     HWY_DYNAMIC_DISPATCH(streaming_fill)
                                     (b);
                                   }}};
  if (!also_reads) {
    ways.push_back({"memset", [](Bytes b) { std::memset(b.destination, b.value, b.written); }});
  }
  return ways;
}

// Highway gives better targets lower bits.
void hold_simd_to_avx2() { hwy::DisableTargets(HWY_AVX2 - 1); }

std::string simd_target() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

bool uses_avx2() { return simd_target().rfind("AVX", 0) == 0; }

bool uses_avx512() { return simd_target().rfind("AVX3", 0) == 0; }

}  // namespace perf
#endif
