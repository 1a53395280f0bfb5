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

void stream_bytes(unsigned char* first, unsigned char value, std::size_t size) {
  const hn::ScalableTag<std::uint32_t> words;
  const std::size_t width = hn::Lanes(words) * sizeof(std::uint32_t);
  const auto vector = hn::Set(words, value * 0x01010101U);
  std::size_t at = std::min(size, -reinterpret_cast<std::uintptr_t>(first) % width);
  std::memset(first, value, at);
  for (; at + width <= size; at += width) {
    hn::Stream(vector, words, reinterpret_cast<std::uint32_t*>(first + at));
  }
  std::memset(first + at, value, size - at);
  hwy::FlushStream();
}

/// Expects the two addresses to be aligned alike.
void stream_copy(unsigned char* first, const unsigned char* source, std::size_t size) {
  const hn::ScalableTag<std::uint32_t> words;
  const std::size_t width = hn::Lanes(words) * sizeof(std::uint32_t);
  std::size_t at = std::min(size, -reinterpret_cast<std::uintptr_t>(first) % width);
  std::memcpy(first, source, at);
  for (; at + width <= size; at += width) {
    hn::Stream(hn::LoadU(words, reinterpret_cast<const std::uint32_t*>(source + at)), words,
               reinterpret_cast<std::uint32_t*>(first + at));
  }
  std::memcpy(first + at, source + at, size - at);
  hwy::FlushStream();
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace perf::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace perf {

HWY_EXPORT(stream_bytes);
HWY_EXPORT(stream_copy);
HWY_EXPORT(target_name);

const std::array<PlainWrite, 2> plain_writes = {
    {{"memset", [](unsigned char* first, const unsigned char* /*source*/, unsigned char value,
                   std::size_t size) { std::memset(first, value, size); }},
     {"streaming stores", [](unsigned char* first, const unsigned char* /*source*/,
                             unsigned char value, std::size_t size) {
        HWY_DYNAMIC_DISPATCH(stream_bytes)(first, value, size);
      }}}};

const std::array<PlainWrite, 2> plain_copies = {
    {{"memcpy", [](unsigned char* first, const unsigned char* source, unsigned char /*value*/,
                   std::size_t size) { std::memcpy(first, source, size); }},
     {"streaming copy", [](unsigned char* first, const unsigned char* source,
                           unsigned char /*value*/, std::size_t size) {
        HWY_DYNAMIC_DISPATCH(stream_copy)(first, source, size);
      }}}};

// Highway gives better targets lower bits.
void hold_simd_to_avx2() { hwy::DisableTargets(HWY_AVX2 - 1); }

std::string simd_target() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace perf
#endif
