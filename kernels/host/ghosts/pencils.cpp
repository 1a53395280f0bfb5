#include "kernels/host/ghosts/pencils.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/host/memory/copier.hpp"

namespace stridefill::detail::host {

Pencils::Pencils(const Plan& plan, Stores stores) noexcept
    : rules_(*plan.face.rules),
      period_(plan.period),
      run_(plan.run),
      signs_(Signs::of(plan.signs, plan.period)),
      vectors_(vector_loops(stores.bytes)),
      prefetches_(plan.bytes() > second_level_budget()) {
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

  copy_ends_ = copy_pencil_ends_for(end_copies_, end_copy_count_, end_copy_bytes_);
}

void Pencils::write(const StridedRuns& pencils) const noexcept {
  const int passes = middle_cell_.count + other_ends_.count + (end_copy_count_ > 0 ? 1 : 0);
  const int64_t cached_bytes = (middle_.end - middle_.first) * cell_runs_ * run_ + 2 * cache_line;
  // Several passes go over a group of pencils that stays cached together with its sources.
  const int64_t group_bytes = first_level_budget() / 2;
  const bool one_group = passes <= 1 || pencils.count * cached_bytes <= group_bytes;
  const int64_t group = one_group ? pencils.count : group_bytes / cached_bytes + 1;
  for (int64_t first = 0; first < pencils.count; first += group) {
    const StridedRuns part = pencils.part(first, std::min(group, pencils.count - first));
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

void Pencils::write_strided(const Target& target, const StridedRuns& starts) const noexcept {
  const StridedRuns runs{starts.dst + target.dst, starts.src + target.src, starts.dst_stride,
                         starts.src_stride, starts.count};
  const int64_t bytes = target.bytes;
  const Signs signs = target.negated ? signs_ : Signs{};
  // A short run prefetches as many ahead as there should be lines under way, and a long one the
  // next.
  const int64_t lead = bytes <= cache_line ? prefetch_distance / cache_line : 1;
  const int64_t early = prefetches_ ? std::max<int64_t>(runs.count - lead, 0) : 0;
  const auto write_with = [&](auto loop, const auto& argument) {
    if (early > 0) {
      loop(runs.part(0, early), bytes, {lead * runs.dst_stride, lead * runs.src_stride}, argument);
    }
    loop(runs.part(early, runs.count - early), bytes, {}, argument);
  };
  if (target.constant == nullptr) {
    if (runs.dst_stride != bytes || runs.src_stride != bytes) {
      return write_with(copy_runs_for(bytes, vectors_), signs);
    }
    return vectors_.copy(at(runs.dst), at(runs.src), runs.count * bytes, signs);
  }
  Byte negated[max_element_size];
  if (target.negated) copy_few(negated, target.constant, period_, signs);
  const UnrolledPattern pattern(target.negated ? negated : target.constant, period_);
  if (runs.dst_stride != bytes) return write_with(fill_runs_for(bytes, vectors_), pattern);
  vectors_.fill(at(runs.dst), runs.count * bytes, pattern, false);
}

}  // namespace stridefill::detail::host
