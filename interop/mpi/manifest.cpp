#include "manifest.hpp"

#include <algorithm>
#include <functional>
#include <new>

#include <stridefill/stridefill.hpp>

namespace stridefill::mpi {
namespace {

using detail::HaloKind;
using std::int64_t;
using std::size_t;

/// Typed kernels need no more alignment than this.
constexpr size_t widest_number = 8;

bool has_elements(const Descriptor& array) noexcept {
  return std::all_of(array.extents, array.extents + array.rank, [](int64_t n) { return n > 0; });
}

/// Wraps round for an array whose size overflows, which planning then refuses.
detail::ByteRange range_of(const Descriptor& array) noexcept {
  auto begin = static_cast<std::uint64_t>(array.memory.byte_offset);
  std::uint64_t end = begin + array.element.size;
  for (int axis = 0; axis < array.rank; ++axis) {
    const int64_t stride = array.byte_strides[axis];
    (stride < 0 ? begin : end) +=
        static_cast<std::uint64_t>(stride) * static_cast<std::uint64_t>(array.extents[axis] - 1);
  }
  return {static_cast<int64_t>(begin), static_cast<int64_t>(end)};
}

int64_t wrapping_sum(int64_t a, int64_t b) noexcept {
  return static_cast<int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
}

void put_list(Bytes& key, const IndexList& list) {
  put(key, list.size());
  for (int i = 0; i < max_rank && static_cast<size_t>(i) < list.size(); ++i) put(key, list[i]);
}

void put_layout(Bytes& key, const Descriptor& array) {
  unsigned marks = 0;
  for (const bool mark :
       {array.inverted, array.has_along, array.negated, array.read_only, array.skipping,
        array.exclusive, array.converted, array.accumulating, array.has_first_index}) {
    marks = 2 * marks + (mark ? 1 : 0);
  }
  put(key, marks);
  put(key, array.shifted_axes);
  put(key, array.element.type);
  put(key, array.element.size);
  put(key, reinterpret_cast<std::intptr_t>(array.element.identity));
  put(key, array.rank);
  put(key, array.channel_axis);
  for (int axis = 0; axis < array.rank; ++axis) {
    put(key, array.extents[axis]);
    put(key, array.byte_strides[axis]);
    if (array.has_along) put(key, static_cast<unsigned char>(array.along[axis]));
  }
}

}  // namespace

void check_halo(const Setting& setting, const detail::HaloFacts& halo, std::optional<Op> op) {
  const bool is_grid = halo.kind == HaloKind::grid;
  const std::vector<int> zeros(static_cast<size_t>(std::clamp(halo.array.rank, 0, max_rank)));
  const IndexList lows = is_grid ? halo.low : zeros;
  const IndexList highs = is_grid ? halo.high : zeros;
  const Boundary rules = is_grid && is_describable(halo)
                             ? rules_in_force(halo, axes_of(halo, setting), setting.topology)
                             : Boundary();
  Batch batch(setting.queue);
  if (op) {
    batch.reduce_halo(View<void>(halo.array), lows, highs, rules, *op);
  } else {
    batch.fill_halo(View<void>(halo.array), lows, highs, rules);
  }
}

Location locate(const Queue& queue, const Descriptor& array, const char* name, bool is_written) {
  if (!has_elements(array)) return {};
  if (array.memory.handle == nullptr) {
    refuse_halo("the ", name, " of shape ", detail::shape_of(array), " has a null pointer");
  }
  return {array.memory, queue.backend()->locate(array.memory, range_of(array),
                                                {"HaloExchange", name, is_written})};
}

std::shared_ptr<const void> retain(const Queue& queue, const Descriptor& array) {
  const bool is_counted = array.memory.kind == MemoryKind::opencl && has_elements(array);
  return is_counted ? queue.backend()->retain(array.memory.handle) : nullptr;
}

void Manifest::assign(const char* operation, const Setting& setting,
                      const std::vector<Listed>& halos, std::optional<Op> op) {
  release();
  description_.structure.clear();
  description_.values.clear();
  key_.clear();
  arrays_.clear();
  hulls_.clear();
  put(description_.structure, op ? 1 + static_cast<int>(*op) : 0);
  put(description_.structure, halos.size());
  put(key_, halos.size());
  for (const Listed& listed : halos)
    naming(operation, listed.name, [&] { add(setting, listed, op); });
  note_overlaps();
  key_.insert(key_.end(), description_.structure.begin(), description_.structure.end());
}

void Manifest::release() noexcept {
  owners_.clear();
  shared_owners_.clear();
}

void Manifest::abandon() noexcept {
  for (detail::AnyOwner& owner : owners_) new (&owner) detail::AnyOwner;
}

void Manifest::add(const Setting& setting, const Listed& listed, std::optional<Op> op) {
  const detail::HaloFacts& halo = *listed.halo;
  if (halo.kind == HaloKind::none) {
    refuse_halo("it is a default Halo; give it an array, or what connect has returned");
  }
  put(description_.structure, halo.kind);
  put(description_.structure, listed.name.is_field ? listed.name.number + 1 : 0);
  put(key_, halo.kind);
  put(key_, listed.name.number);
  if (halo.kind != HaloKind::grid) add_connection(setting, halo, op.has_value());
  if (halo.kind == HaloKind::parts) return;

  if (!is_describable(halo)) {
    check_halo(setting, halo, op);
    refuse_halo("its array or its widths are not sound");
  }
  wall_arrays_.clear();
  describe_block(halo, axes_of(halo, setting), setting.topology, op.has_value(), description_,
                 wall_arrays_);
  put_list(key_, halo.low);
  put_list(key_, halo.high);
  put(key_, halo.rules.named_axes());
  put(key_, listed.depths != nullptr);
  put(key_, wall_arrays_.size());
  add_array(setting.queue, halo.array, "array", true);
  const auto hold = [&](std::shared_ptr<const void> owner) {
    if (owner != nullptr) shared_owners_.push_back(std::move(owner));
  };
  if (!halo.owner.is_empty()) {
    owners_.push_back(halo.owner);
  } else if (!listed.name.is_field) {
    hold(retain(setting.queue, halo.array));
  }
  for (const WallArray& wall : wall_arrays_) {
    const Descriptor& array = *wall.value->array();
    if (array.rank < 0 || array.rank > max_rank)
      refuse_halo("a side's array has rank ", array.rank);
    add_array(setting.queue, array, "side's array", false);
    hold(wall.value->owner() != nullptr ? wall.value->owner() : retain(setting.queue, array));
  }
}

void Manifest::add_connection(const Setting& setting, const detail::HaloFacts& halo, bool reduces) {
  if (halo.connection == nullptr) {
    refuse_halo("its lists are not connected; give it what connect has returned");
  }
  if (halo.connection->exchange != setting.serial) {
    refuse_halo("it was connected by another exchange; run it there, or connect it here too");
  }
  if (halo.kind == HaloKind::parts && reduces) {
    refuse_halo("parts cannot be reduced; connect parts that go the other way, and mark the ",
                "received ones as accumulating");
  }
  put(description_.structure, halo.connection->number);
  put(description_.structure, halo.listed_axis);
  shared_owners_.push_back(halo.connection);
}

void Manifest::add_array(const Queue& queue, const Descriptor& array, const char* name,
                         bool is_written) {
  const Location location = locate(queue, array, name, is_written);
  const detail::Placement& placement = location.placement;
  put_layout(key_, array);
  const size_t alignment = std::min(array.element.size & (0 - array.element.size), widest_number);
  put(key_, (wrapping_sum(placement.address, location.memory.byte_offset) | placement.alignment) &
                static_cast<int64_t>(alignment - 1));
  if (has_elements(array)) {
    const detail::ByteRange range = range_of(array);
    hulls_.push_back({placement.space, wrapping_sum(placement.address, range.begin),
                      wrapping_sum(placement.address, range.end), arrays_.size()});
  }
  arrays_.push_back(location);
}

/// Which calls may share a launch depends on how the arrays lie among each other, as do the slices
/// of one parent. So the key has the distance of each array from the first of those that it reaches
/// into.
void Manifest::note_overlaps() {
  std::sort(hulls_.begin(), hulls_.end(), [](const Hull& a, const Hull& b) {
    if (a.space != b.space) return std::less<>()(a.space, b.space);
    return std::pair(a.begin, a.array) < std::pair(b.begin, b.array);
  });
  overlaps_.clear();
  for (auto hull = hulls_.begin(); hull != hulls_.end();) {
    const Hull& first = *hull++;
    int64_t reach = first.end;
    for (; hull != hulls_.end() && hull->space == first.space && hull->begin < reach; ++hull) {
      reach = std::max(reach, hull->end);
      overlaps_.push_back({hull->array, first.array,
                           static_cast<size_t>(hull->begin) - static_cast<size_t>(first.begin)});
    }
  }
  std::sort(overlaps_.begin(), overlaps_.end());
  put(key_, overlaps_.size());
  for (const auto& overlap : overlaps_) {
    for (const size_t number : overlap) put(key_, number);
  }
}

}  // namespace stridefill::mpi
