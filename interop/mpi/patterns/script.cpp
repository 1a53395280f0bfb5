#include "script.hpp"

#include <algorithm>

#include "interop/mpi/bytes.hpp"
#include "interop/mpi/errors.hpp"

namespace stridefill::mpi {
namespace {

/// Lets a GPU move every parcel in its widest words, at the cost of a gap of up to 15 bytes.
constexpr std::int64_t parcel_alignment = 16;
/// Sums of a few such sizes cannot overflow.
constexpr std::int64_t most_bytes = std::int64_t{1} << 60;

/// A dense array after the `used` bytes of a slot, which it adds to.
Place append(Slot slot, std::int64_t& used, const Descriptor& like, const Box& box,
             const MemoryOrder& order) {
  Place place{slot, {}};
  place.cells.element = like.element;
  place.cells.rank = like.rank;
  place.cells.memory.byte_offset = round_up(used, parcel_alignment);
  auto bytes = static_cast<std::int64_t>(like.element.size);
  for (int i = like.rank - 1; i >= 0; --i) {
    const int axis = order[i];
    place.cells.extents[axis] = box[axis].count;
    place.cells.byte_strides[axis] = bytes;
    if (__builtin_mul_overflow(bytes, box[axis].count, &bytes) || bytes > most_bytes - used) {
      refuse_halo("the size of a message overflows");
    }
  }
  if (bytes > 0) used = place.cells.memory.byte_offset + bytes;
  return place;
}

}  // namespace

Place Script::parcel(int rank, const Descriptor& like, const Box& box, const MemoryOrder& order) {
  return append({Slot::Kind::message, rank}, message_bytes_[rank], like, box, order);
}

Place Script::scratch(const Place& like) {
  return append({Slot::Kind::scratch}, scratch_bytes_, like.cells, like.whole(),
                memory_order_of(like.cells));
}

void Script::add(Step step) {
  if (!step.to.is_empty() && !step.from.is_empty()) groups_.back().push_back(std::move(step));
}

void Script::copy(const Place& to, const Place& from, int phase) {
  add({Step::Kind::copy, to, from, {}, nullptr, phase});
}

void Script::copy(const Place& to, const Place& from, const Channels& negated,
                  std::int64_t channels, int phase) {
  for_each_stretch(negated, channels, [&](Range stretch, bool is_listed) {
    const auto those_of = [&](const Place& place) {
      return stretch.count == channels ? place : place.slice(place.cells.rank - 1, stretch);
    };
    copy(those_of(to), those_of(from).negated(is_listed), phase);
  });
}

void Script::write_fixed_memory(bool does) {
  if (does != writes_fixed_memory_ && !groups_.back().empty()) groups_.emplace_back();
  writes_fixed_memory_ = does;
}

std::vector<std::vector<Step>> Script::take_groups() {
  if (groups_.back().empty()) groups_.pop_back();
  const auto is_earlier = [](const Step& a, const Step& b) { return a.phase < b.phase; };
  for (std::vector<Step>& steps : groups_) {
    if (!std::is_sorted(steps.begin(), steps.end(), is_earlier)) {
      std::stable_sort(steps.begin(), steps.end(), is_earlier);
    }
  }
  return std::move(groups_);
}

}  // namespace stridefill::mpi
