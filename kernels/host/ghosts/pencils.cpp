#include "kernels/host/ghosts/pencils.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/host/copy/short_copies.hpp"
#include "kernels/host/kernel_choice.hpp"
#include "kernels/host/memory/copier.hpp"
#include "kernels/host/transpose/shuffles.hpp"

namespace stridefill::detail::host {
namespace {

using std::int64_t;

/// Pencils that take several passes are written in groups of about this size, which stay in the
/// first-level cache from one pass to the next.
constexpr int64_t group_bytes = 16384;

/// Asks for the start of contiguous bytes. The CPU follows them by itself from there.
void prefetch_start(int64_t dst, int64_t src, int64_t bytes) noexcept {
  for (int64_t i = 0; i < std::min(bytes + cache_line - 1, prefetch_distance); i += cache_line) {
    __builtin_prefetch(at(dst + i), 1);
    __builtin_prefetch(at(src + i));
  }
}

}  // namespace

Pencils::Pencils(const Plan& plan, Stores stores) noexcept
    : rules_(*plan.face.rules),
      period_(plan.period),
      run_(plan.run),
      signs_(Signs::of(plan.signs, plan.period)),
      // The next step reads ghost cells, so they are never streamed.
      copy_bytes_(copy_bytes_for({stores.bytes, false})),
      copy_runs_(copy_runs_for(stores)),
      prefetches_(outgrows_nearest_caches(plan)) {
  cell_offsets_[0] = 0;
  cell_channels_[0] = 0;
  for (; plan.rules_of(axes_) < 0; ++axes_) {
    const Axis& axis = plan.axes[axes_];
    if (axis.extent > most_cell_runs / cell_runs_) break;
    const int inner = cell_runs_;
    cell_runs_ *= static_cast<int>(axis.extent);
    for (int i = inner; i < cell_runs_; ++i) {
      cell_offsets_[i] = cell_offsets_[i - inner] + axis.dst;
      cell_channels_[i] = cell_channels_[i - inner] + axis.selector;
    }
  }
  const FaceAxis next(plan, axes_);
  if (next.rules_number >= 0 && next.ghosts() <= most_end_runs / cell_runs_) {
    folded_ = next;
    ++axes_;
  }
  middle_ = folded_.unfolded;
}

void Pencils::keep_portion(const Piece& piece) noexcept {
  const int64_t elements = run_ / period_;
  const int64_t cells = middle_.end - middle_.first;
  if (elements >= cells) {
    const Range portion = piece.portion_of(elements);
    for (int i = 0; i < cell_runs_; ++i) cell_offsets_[i] += portion.first * period_;
    run_ = (portion.end - portion.first) * period_;
  } else {
    const Range portion = piece.portion_of(cells);
    middle_ = {middle_.first + portion.first, middle_.first + portion.end};
    writes_ends_ = piece.begin == 0;
  }
}

template <int Capacity>
inline void Pencils::Targets<Capacity>::add(const Target& target) noexcept {
  if (count > 0) {
    Target& last = list[count - 1];
    if (target.dst == last.dst + last.bytes && target.constant == last.constant &&
        target.negated == last.negated &&
        (target.constant != nullptr || target.src == last.src + last.bytes)) {
      last.bytes += target.bytes;
      return;
    }
  }
  list[count] = target;
  ++count;
}

inline Pencils::Target Pencils::target_of(const Place& cell, int cell_run) const noexcept {
  const GhostEffect effect = effect_of(rules_, sides_ | (cell.sides & acting_),
                                       channel_ + cell_channels_[cell_run], period_);
  const int64_t offset = cell_offsets_[cell_run];
  return {cell.dst + offset, cell.src + offset, run_, effect.constant, effect.negated};
}

ActingSides Pencils::sides_acting_on(int64_t channel) const noexcept {
  const bool one_channel = cell_runs_ == 1 && channel < most_listed_channels;
  ActingSides sides = 0;
  for (int k = 0; k < rules_.axis_count; ++k) {
    for (int high = 0; high < 2; ++high) {
      const SideRule side = rules_.axes[k].sides[high];
      const bool spares_channel = one_channel && side.rule != rule_constant &&
                                  side.per_channel != 0 &&
                                  (rules_.axes[k].negated_channels[high] >> channel & 1) == 0;
      if (!spares_channel) sides |= side_bit(k, high);
    }
  }
  return sides;
}

void Pencils::change_rules(ActingSides sides, int64_t channel) noexcept {
  if (channel != channel_) acting_ = sides_acting_on(channel);
  sides_ = sides & acting_;
  channel_ = channel;
  middle_cell_.count = 0;
  other_ends_.count = 0;
  end_copy_count_ = 0;
  ends_are_constants_ = false;
  if (run_ == 0) return;
  if (middle_.first < middle_.end) {
    const Place cell = folded_.place_of(middle_.first);
    for (int i = 0; i < cell_runs_; ++i) middle_cell_.add(target_of(cell, i));
  }
  if (!writes_ends_) return;
  Targets<most_end_runs> copies;
  for (const Range end :
       {Range{0, folded_.unfolded.first}, Range{folded_.unfolded.end, folded_.extent}}) {
    for (int64_t position = end.first; position < end.end; ++position) {
      const Place cell = folded_.place_of(position);
      for (int i = 0; i < cell_runs_; ++i) {
        const Target target = target_of(cell, i);
        (target.constant == nullptr && run_ <= cache_line ? copies : other_ends_).add(target);
      }
    }
  }
  copies.count > 0 ? set_end_copies(copies) : pair_constant_ends();
}

/// If the two ends are short constants of one length, makes them copies of `constant_ends_`, so
/// that one pass writes both.
void Pencils::pair_constant_ends() noexcept {
  const Target* const ends = other_ends_.list;
  if (other_ends_.count != 2 || ends[0].constant == nullptr || ends[1].constant == nullptr ||
      ends[0].bytes != ends[1].bytes || ends[0].bytes > cache_line) {
    return;
  }
  end_copy_bytes_ = ends[0].bytes;
  for (int i = 0; i < 2; ++i) {
    for (int64_t done = 0; done < end_copy_bytes_; done += period_) {
      move_few(constant_ends_[i] + done, ends[i].constant, period_);
    }
    end_copies_[i] = {ends[i].dst, address_of(constant_ends_[i]),
                      ends[i].negated ? signs_ : Signs{}};
  }
  other_ends_.count = 0;
  end_copy_count_ = 2;
  ends_are_constants_ = true;
  copy_ends_ = copy_pencil_ends_for(end_copies_, end_copy_count_, end_copy_bytes_);
}

/// One loop makes all the copies, so they are cut to one length: the greatest that divides them all
/// and is at most a cache line.
void Pencils::set_end_copies(const Targets<most_end_runs>& copies) noexcept {
  int64_t bytes = copies.list[0].bytes;
  for (int i = 1; i < copies.count; ++i) {
    if (copies.list[i].bytes != bytes) bytes = std::gcd(bytes, copies.list[i].bytes);
  }
  if (bytes > cache_line) {
    const int64_t runs = bytes / run_;
    int64_t joined = cache_line / run_;
    while (runs % joined != 0) --joined;
    bytes = joined * run_;
  }
  for (int i = 0; i < copies.count; ++i) {
    const Target& copy = copies.list[i];
    for (int64_t start = 0; start < copy.bytes; start += bytes) {
      end_copies_[end_copy_count_] = {copy.dst + start, copy.src + start,
                                      copy.negated ? signs_ : Signs{}};
      ++end_copy_count_;
    }
  }
  end_copy_bytes_ = bytes;
  while (join_end_copies()) {
  }
  copy_ends_ = copy_pencil_ends_for(end_copies_, end_copy_count_, end_copy_bytes_);
}

/// Joins the copies two by two where only their signs keep them apart, as with the channels of a
/// cell. Returns whether it could.
bool Pencils::join_end_copies() noexcept {
  const int64_t bytes = end_copy_bytes_;
  if (end_copy_count_ % 2 != 0 || !fits_lane(bytes)) return false;
  for (int i = 0; i < end_copy_count_; i += 2) {
    const EndCopy& first = end_copies_[i];
    const EndCopy& second = end_copies_[i + 1];
    if (second.dst != first.dst + bytes || second.src != first.src + bytes) return false;
  }
  for (int i = 0; i < end_copy_count_; i += 2) {
    const EndCopy first = end_copies_[i];
    end_copies_[i / 2] = {first.dst, first.src,
                          Signs::joined(first.signs, end_copies_[i + 1].signs, bytes)};
  }
  end_copy_count_ /= 2;
  end_copy_bytes_ *= 2;
  return true;
}

void Pencils::write(const StridedRuns& pencils) const noexcept {
  const int passes = middle_cell_.count + other_ends_.count + (end_copy_count_ > 0 ? 1 : 0);
  const int64_t cached_bytes = (middle_.end - middle_.first) * cell_runs_ * run_ + 2 * cache_line;
  const bool one_group = passes <= 1 || pencils.count * cached_bytes <= group_bytes;
  const int64_t group = one_group ? pencils.count : group_bytes / cached_bytes + 1;
  for (int64_t first = 0; first < pencils.count; first += group) {
    const StridedRuns part{pencils.dst + first * pencils.dst_stride,
                           pencils.src + first * pencils.src_stride, pencils.dst_stride,
                           pencils.src_stride, std::min(group, pencils.count - first)};
    if (middle_cell_.count > 0) write_middles(part);
    if (end_copy_count_ > 0) {
      copy_ends_(
          ends_are_constants_ ? StridedRuns{part.dst, 0, part.dst_stride, 0, part.count} : part,
          end_copies_, end_copy_count_, end_copy_bytes_);
    }
    for (int i = 0; i < other_ends_.count; ++i) write_strided(other_ends_.list[i], part);
  }
}

void Pencils::write_middles(const StridedRuns& pencils) const noexcept {
  const int64_t cells = middle_.end - middle_.first;
  for (int i = 0; i < middle_cell_.count; ++i) {
    Target target = middle_cell_.list[i];
    if (cells == 1 || target.bytes == folded_.stride) {
      target.bytes *= cells;
      write_strided(target, pencils);
      continue;
    }
    for (int64_t pencil = 0; pencil < pencils.count; ++pencil) {
      write_strided(target, {pencils.dst + pencil * pencils.dst_stride,
                             pencils.src + pencil * pencils.src_stride, folded_.stride,
                             folded_.stride, cells});
    }
  }
}

void Pencils::write_strided(const Target& target, const StridedRuns& runs) const noexcept {
  if (target.constant != nullptr) return write_constant(target, runs);
  const Signs signs = target.negated ? signs_ : Signs{};
  int64_t dst = runs.dst + target.dst;
  int64_t src = runs.src + target.src;
  if (runs.dst_stride == target.bytes && runs.src_stride == target.bytes) {
    return copy_bytes_(at(dst), at(src), runs.count * target.bytes, signs);
  }
  if (target.bytes <= cache_line) {
    const Axis step{runs.count, runs.dst_stride, 0, runs.src_stride};
    return copy_strided_for(target.bytes)(dst, src, step, runs.count, target.bytes, signs);
  }
  if (!prefetches_ && !target.negated && target.bytes <= longest_medium_run) {
    return copy_runs_({dst, src, runs.dst_stride, runs.src_stride, runs.count}, target.bytes,
                      {0, 0});
  }
  for (int64_t left = runs.count; left > 0;
       --left, dst += runs.dst_stride, src += runs.src_stride) {
    if (prefetches_ && left > 1)
      prefetch_start(dst + runs.dst_stride, src + runs.src_stride, target.bytes);
    copy_bytes_(at(dst), at(src), target.bytes, signs);
  }
}

void Pencils::write_constant(const Target& target, const StridedRuns& runs) const noexcept {
  Byte negated[max_element_size];
  if (target.negated) copy_few(negated, target.constant, period_, signs_);
  const UnrolledPattern pattern(target.negated ? negated : target.constant, period_);
  const int64_t dst = runs.dst + target.dst;
  if (runs.dst_stride == target.bytes) {
    return repeat_pattern(at(dst), runs.count * target.bytes, pattern);
  }
  if (target.bytes <= cache_line) {
    const Axis step{runs.count, runs.dst_stride, 0, 0};
    return copy_strided_for(target.bytes)(dst, address_of(pattern.bytes), step, runs.count,
                                          target.bytes, Signs{});
  }
  for (int64_t i = 0; i < runs.count; ++i) {
    repeat_pattern(at(dst + i * runs.dst_stride), target.bytes, pattern);
  }
}

}  // namespace stridefill::detail::host
