// Walks the axes of a face that lie outside its pencils. One of them is *walked* in stretches of
// pencils that all fold alike, so that the rules are applied once for a stretch and not for each
// cell.
#include "kernels/host/ghosts/pencils.hpp"
#include "kernels/host/kernels.hpp"

namespace stridefill::detail::host {
namespace {

/// Counts through the positions of some axes, the first fastest.
class Odometer {
 public:
  Odometer(const FaceAxis* axes, int count, int64_t number) noexcept : axes_(axes), count_(count) {
    for (int i = 0; i < count; ++i) {
      positions_[i] = number == 0 ? 0 : number % axes[i].extent;
      if (number != 0) number /= axes[i].extent;
    }
  }

  Place place() const noexcept {
    Place sum;
    for (int i = 0; i < count_; ++i) sum = sum + axes_[i].place_of(positions_[i]);
    return sum;
  }

  /// Returns false when it starts over.
  bool next() noexcept {
    for (int i = 0; i < count_; ++i) {
      ++positions_[i];
      if (positions_[i] < axes_[i].extent) return true;
      positions_[i] = 0;
    }
    return false;
  }

 private:
  const FaceAxis* axes_;
  int count_;
  int64_t positions_[max_rank];
};

class FaceWalk {
 public:
  FaceWalk(const Plan& plan, Stores stores) noexcept : pencils_(plan, stores) {
    start_.dst = address_of(plan.dst.pointer());
    start_.src = start_.dst;
    start_.channel = plan.selector.offset;
    for (int i = pencils_.axes(); i < plan.rank; ++i, ++count_) axes_[count_] = FaceAxis(plan, i);
    walked_ = count_;
    axes_[count_] = FaceAxis::single();
    // The innermost axis that is long enough is walked, or else the longest.
    for (int i = 0; i < count_ && axes_[walked_].extent < fewest_iterations; ++i) {
      if (axes_[i].channel_step == 0 && axes_[i].extent > axes_[walked_].extent) walked_ = i;
    }
    if (walked_ == count_) ++count_;
  }

  void write(const Piece& piece) noexcept {
    int64_t count = 1;
    for (int i = walked_; i < count_; ++i) count *= axes_[i].extent;
    Range range{0, count};
    if (count < fewest_divided_pencils && pencils_.bytes() >= shortest_divided_pencil) {
      pencils_.keep_portion(piece);
    } else {
      range = piece.portion_of(count);
    }
    const int64_t extent = axes_[walked_].extent;
    const int64_t walks_before = range.first == 0 ? 0 : range.first / extent;
    Odometer outer(axes_ + walked_ + 1, count_ - walked_ - 1, walks_before);
    for (int64_t start = walks_before * extent; start < range.end; start += extent) {
      walk(start_ + outer.place(), std::max<int64_t>(range.first - start, 0),
           std::min(range.end - start, extent));
      outer.next();
    }
  }

 private:
  void walk(const Place& outer, int64_t position, int64_t end) noexcept {
    const FaceAxis& axis = axes_[walked_];
    while (position < end) {
      const Place first = axis.place_of(position);
      const FaceAxis::Stretch stretch = axis.stretch_from(
          position, first, walked_ > 0 ? std::min(end, position + longest_repeated_stretch) : end);
      Odometer inner(axes_, walked_, 0);
      do {
        const Place place = outer + first + inner.place();
        pencils_.set_rules(place.sides, place.channel);
        pencils_.write({place.dst, place.src, axis.stride, stretch.src_stride, stretch.count});
      } while (inner.next());
      position += stretch.count;
    }
  }

  Pencils pencils_;
  Place start_;
  FaceAxis axes_[max_rank + 1];
  int count_ = 0;
  int walked_ = 0;
};

}  // namespace

void write_face(const Piece& piece, Stores stores) noexcept {
  if (piece.begin < piece.end) FaceWalk(piece.plan, stores).write(piece);
}

}  // namespace stridefill::detail::host
