// Every rule is `(cell & kept) ^ bits`. A copy keeps all bits and flips signs; a constant keeps
// none. So the two ends of a row can share a loop, whatever their rules.
#include "kernels/host/ghosts/row_ends.hpp"

#include "kernels/host/memory/copier.hpp"
#include "kernels/host/memory/prefetch.hpp"

namespace stridefill::detail::host {
namespace {

/// Copies an end that is one cell, and changes nothing in it. That is a periodic end of any width.
template <class Copier>
class Unchanged {
 public:
  explicit Unchanged(const RowEnd& end) noexcept
      : to_(end.to), from_(end.from), copier_{end.cell} {}

  [[gnu::always_inline]] void write(int64_t row) const noexcept {
    copier_(at(row + to_), at(row + from_));
  }

 private:
  int64_t to_;
  int64_t from_;
  Copier copier_;
};

/// Writes an end cell by cell. `IsSingle` says that it has only one.
template <class Copier, bool IsSingle>
class ByCells {
 public:
  explicit ByCells(const RowEnd& end) noexcept
      : to_(end.to),
        from_(end.from),
        step_(end.step),
        count_(end.count),
        copier_{end.cell},
        bits_(copier_.load(end.bits)) {
    if (!end.is_constant) kept_ = static_cast<Part>(~kept_);
  }

  [[gnu::always_inline]] void write(int64_t row) const noexcept {
    int64_t k = 0;
    do {
      auto cell = copier_.load(at(row + from_ + k * step_));
#pragma GCC unroll 4
      for (int i = 0; i < Copier::moves; ++i) {
        cell.parts[i] = static_cast<Part>((cell.parts[i] & kept_) ^ bits_.parts[i]);
      }
      copier_.store(at(row + to_ + k * copier_.run), cell);
      ++k;
    } while (!IsSingle && k < count_);
  }

 private:
  using Part = typename Copier::Part;

  int64_t to_;
  int64_t from_;
  int64_t step_;
  int64_t count_;
  Copier copier_;
  typename Copier::Held bits_;
  Part kept_{};
};

/// Writes an end of `Count` cells that are one `T` each, with one store for two of them.
template <class T, int Count>
class ByPairs {
 public:
  explicit ByPairs(const RowEnd& end) noexcept
      : to_(end.to),
        from_(end.from),
        step_(end.step),
        bits_(Pair{} + load<T>(end.bits)),
        kept_(end.is_constant ? Pair{} : ~Pair{}) {}

  [[gnu::always_inline]] void write(int64_t row) const noexcept {
    constexpr int64_t size = sizeof(T);
    const auto cell = [&](int k) { return load<T>(at(row + from_ + k * step_)); };
#pragma GCC unroll 2
    for (int k = 0; k + 1 < Count; k += 2) {
      store(at(row + to_ + k * size), (Pair{cell(k), cell(k + 1)} & kept_) ^ bits_);
    }
    if (Count % 2 != 0) {
      store<T>(at(row + to_ + (Count - 1) * size), (cell(Count - 1) & kept_[0]) ^ bits_[0]);
    }
  }

 private:
  using Pair [[gnu::vector_size(2 * sizeof(T))]] = T;

  int64_t to_;
  int64_t from_;
  int64_t step_;
  Pair bits_;
  Pair kept_;
};

template <class Writer, int Ends>
void write_ends(const RowsOfPlanes& all, const RowEnd* ends) {
  const Writer first(ends[0]);
  const Writer last(ends[Ends - 1]);
  const int64_t rows = all.rows;
  const int64_t pitch = all.row_pitch;
  const int64_t ahead = all.prefetches ? ends[0].to + indices_ahead * pitch : 0;
  for (int64_t plane = 0; plane < all.planes; ++plane) {
    int64_t row = all.first + plane * all.plane_pitch;
    for (int64_t left = rows; left > 0; --left, row += pitch) {
      if (ahead != 0) prefetch<for_writing>(row + ahead);
      first.write(row);
      if (Ends == 2) last.write(row);
    }
  }
}

template <class Writer>
WriteRowEnds loop_of(int ends) noexcept {
  return ends == 2 ? write_ends<Writer, 2> : write_ends<Writer, 1>;
}

template <class T>
WriteRowEnds loop_by_pairs(int64_t count, int ends) noexcept {
  if (count == 2) return loop_of<ByPairs<T, 2>>(ends);
  return count == 3 ? loop_of<ByPairs<T, 3>>(ends) : loop_of<ByPairs<T, 4>>(ends);
}

}  // namespace

WriteRowEnds row_ends_for(const RowEnd* first, int ends) noexcept {
  const RowEnd& end = *first;
  if (end.count >= 2 && end.count <= 4) {
    if (end.cell == 4) return loop_by_pairs<std::uint32_t>(end.count, ends);
    if (end.cell == 8) return loop_by_pairs<uint64_t>(end.count, ends);
  }
  return with_copier(end.cell, [&](auto copier) {
    using Copier = decltype(copier);
    if (end.count > 1) return loop_of<ByCells<Copier, false>>(ends);
    const bool changes = end.bits != no_bits || first[ends - 1].bits != no_bits;
    return changes ? loop_of<ByCells<Copier, true>>(ends) : loop_of<Unchanged<Copier>>(ends);
  });
}

}  // namespace stridefill::detail::host
