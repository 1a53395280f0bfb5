#include "kernels/host/runs/index_check.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/host/runs/index_check.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/host/memory/bytes.hpp"
#include "kernels/host/runs/index_reader.hpp"

HWY_BEFORE_NAMESPACE();
namespace stridefill::detail::host::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The highest of so many neighbouring indices, once `first` is taken off each. That wraps round,
/// so one below `first` comes out high too. It reads from the end to the start, which leaves in the
/// cache what the kernel reads next.
template <class Index>
HWY_INLINE Index highest_of(const Index* list, std::size_t count, Index first) {
  const hn::ScalableTag<Index> tag;
  const std::size_t lanes = hn::Lanes(tag);
  const auto origin = hn::Set(tag, first);
  const auto from = [&](std::size_t i)
                        HWY_ATTR { return hn::Sub(hn::LoadU(tag, list + i), origin); };
  auto even = hn::Zero(tag);
  auto odd = even;
  for (; count >= 2 * lanes; count -= 2 * lanes) {
    odd = hn::Max(odd, from(count - lanes));
    even = hn::Max(even, from(count - 2 * lanes));
  }
  Index highest = hn::GetLane(hn::MaxOfLanes(tag, hn::Max(even, odd)));
  for (std::size_t i = 0; i < count; ++i) highest = std::max<Index>(highest, list[i] - first);
  return highest;
}

std::uint64_t highest_on_target(const Plan& plan, const Byte* list, std::size_t count) {
  if (plan.selector_size == 4) {
    return highest_of(reinterpret_cast<const std::uint32_t*>(list), count,
                      static_cast<std::uint32_t>(plan.first_index));
  }
  return highest_of(reinterpret_cast<const std::uint64_t*>(list), count,
                    static_cast<std::uint64_t>(plan.first_index));
}

}  // namespace stridefill::detail::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridefill::detail::host {

HWY_EXPORT(highest_on_target);

ListToCheck::ListToCheck(const Plan& plan) noexcept
    : address(plan.selector.address()), stride(plan.selector_size) {
  for (int i = 0; i < plan.rank; ++i) {
    const Axis& axis = plan.axes[i];
    if (axis.selector == 0) continue;
    count = axis.extent;
    stride = std::abs(axis.selector);
    if (axis.selector < 0) address -= (count - 1) * stride;
  }
}

bool has_stray_index(const Plan& plan, std::int64_t begin, std::int64_t end) noexcept {
  const ListToCheck list(plan);
  const IndexReader reader(plan);
  if (list.stride == plan.selector_size) {
    return reader.skips(HWY_DYNAMIC_DISPATCH(highest_on_target)(
        plan, at(list.address + begin * list.stride), static_cast<std::size_t>(end - begin)));
  }
  std::uint64_t highest = 0;
  for (std::int64_t i = end; i-- > begin;) {
    highest = std::max(highest, reader.read(list.address + i * list.stride));
  }
  return reader.skips(highest);
}

std::optional<std::int64_t> first_stray_index(const Plan& plan) noexcept {
  const ListToCheck list(plan);
  const IndexReader reader(plan);
  for (std::int64_t i = 0; i < list.count; ++i) {
    const std::int64_t address = list.address + i * list.stride;
    if (!reader.skips(reader.read(address))) continue;
    return plan.selector_size == 4 ? load<std::int32_t>(at(address))
                                   : load<std::int64_t>(at(address));
  }
  return std::nullopt;
}

}  // namespace stridefill::detail::host
#endif
