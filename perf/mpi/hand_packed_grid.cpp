// A face spans the ghosts of the inner axes, so that six messages also bring edges and corners.

#include <algorithm>
#include <type_traits>

#include "contender.hpp"

namespace perf::exchange {
namespace {

using std::ptrdiff_t;
using std::size_t;

/// A cell has `Numbers` numbers next to each other.
template <int Numbers>
class Sweeps {
 public:
  explicit Sweeps(const Grid& grid) : grid_(grid), array_(grid.before()) {
    const auto side = static_cast<size_t>(grid.extent());
    for (std::vector<double>& buffer : buffers_) buffer.resize(side * side * width * fields);
    for (size_t axis = 0; axis < 3; ++axis) {
      for (const int end : {0, 1}) {
        Triple steps{};
        steps[axis] = 2 * end - 1;
        neighbours_[axis][end] = grid.ranks.neighbour(steps);
      }
    }
  }

  void run() {
    const ptrdiff_t row = ptrdiff_t{Numbers} * grid_.extent();
    // The ends of rows have a length that the compiler knows.
    const std::integral_constant<ptrdiff_t, Numbers> cell;
    if (grid_.reduces) {
      sweep<true>(0, row * grid_.extent());
      sweep<true>(1, row);
      sweep<true>(2, cell);
    } else {
      sweep<false>(2, cell);
      sweep<false>(1, row);
      sweep<false>(0, row * grid_.extent());
    }
  }

  std::vector<double> array() const { return array_; }

 private:
  template <bool Adds, class Step>
  static void move(double* __restrict to, const double* __restrict from, Step step) {
    if constexpr (Adds) {
      for (ptrdiff_t i = 0; i < width * step; ++i) to[i] += from[i];
    } else {
      __builtin_memcpy(to, from, static_cast<size_t>(width * step) * sizeof(double));
    }
  }

  /// Calls `visit(line, number)` for each line along an axis, within the interior of the outer
  /// ones.
  template <class Visit>
  void for_each_line(size_t axis, const Visit& visit) {
    const ptrdiff_t side = grid_.extent();
    const auto first = [&](size_t outer) { return outer < axis ? width : 0; };
    const auto end = [&](size_t outer) { return outer < axis ? side - width : 1; };
    ptrdiff_t count = 0;
    for (ptrdiff_t field = 0; field < fields / Numbers; ++field) {
      for (ptrdiff_t z = first(0); z < end(0); ++z) {
        double* const plane = array_.data() + (field * side + z) * side * side * Numbers;
        for (ptrdiff_t y = first(1), last = end(1); y < last; ++y)
          visit(plane + y * side * Numbers, count++);
      }
    }
  }

  template <bool Adds, class Step>
  void sweep(size_t axis, Step step) {
    const auto offset = [&](int side, bool is_sent) {
      return step * (is_sent != Adds ? grid_.first_sent(side) : grid_.first_received(side));
    };
    const ptrdiff_t from[2] = {offset(-1, true), offset(1, true)};
    const ptrdiff_t to[2] = {offset(-1, false), offset(1, false)};
    if (grid_.ranks.counts[axis] == 1) {
      for_each_line(axis, [=](double* line, ptrdiff_t /*number*/) {
        move<Adds>(line + to[0], line + from[1], step);
        move<Adds>(line + to[1], line + from[0], step);
      });
      return;
    }
    // A face that is contiguous travels in place.
    const bool is_whole = axis == 0 && Numbers == fields;
    const auto place = [&](bool is_in_place, ptrdiff_t first, size_t buffer) {
      return is_in_place ? array_.data() + first : buffers_[buffer].data();
    };
    double* const sent[2] = {place(is_whole, from[0], 0), place(is_whole, from[1], 1)};
    double* const received[2] = {place(is_whole && !Adds, to[0], 2),
                                 place(is_whole && !Adds, to[1], 3)};
    const ptrdiff_t lines = fields / Numbers * ptrdiff_t{axis > 0 ? grid_.interior : 1} *
                            (axis > 1 ? grid_.interior : 1);
    const auto count = static_cast<int>(lines * width * step);
    MPI_Request requests[4];
    for (const int side : {0, 1}) {
      MPI_Irecv(received[side], count, MPI_DOUBLE, neighbours_[axis][side], first_tag + 1 - side,
                grid_.ranks.grid, &requests[side]);
    }
    if (!is_whole) {
      for_each_line(axis, [=](double* line, ptrdiff_t number) {
        move<false>(sent[0] + number * width * step, line + from[0], step);
        move<false>(sent[1] + number * width * step, line + from[1], step);
      });
    }
    for (const int side : {0, 1}) {
      MPI_Isend(sent[side], count, MPI_DOUBLE, neighbours_[axis][side], first_tag + side,
                grid_.ranks.grid, &requests[2 + side]);
    }
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    if (is_whole && !Adds) return;
    for_each_line(axis, [=](double* line, ptrdiff_t number) {
      move<Adds>(line + to[0], received[0] + number * width * step, step);
      move<Adds>(line + to[1], received[1] + number * width * step, step);
    });
  }

  static constexpr int first_tag = 200;  ///< Above those of the other peers.

  Grid grid_;
  std::vector<double> array_;
  std::vector<double> buffers_[4];
  int neighbours_[3][2] = {};
};

}  // namespace

Contender hand_packed_peer(const Grid& grid) {
  constexpr const char* name = "hand-packed";
  return grid.is_interleaved ? contender_of<Sweeps<fields>>(name, grid)
                             : contender_of<Sweeps<1>>(name, grid);
}

}  // namespace perf::exchange
