/// \file
/// Copies two short runs of each row in one pass, such as its two ends.
#pragma once

#include "kernels/host/memory/loops.hpp"
#include "kernels/host/piece.hpp"
#include "kernels/host/stores.hpp"
#include "kernels/host/tuning.hpp"

namespace stridefill::detail::host {

/// The axes of a plan beside that of its pairs. The first two are a sheet.
class PairedRuns {
 public:
  /// A piece is a part of one long axis, so that it has whole sheets.
  PairedRuns(const Piece& piece, int pair_axis) noexcept
      : run_(piece.plan.run),
        dst_(address_of(piece.plan.dst.pointer())),
        src_(address_of(piece.plan.src.pointer())),
        across_(piece.plan.axes[pair_axis]) {
    axes_[0] = axes_[1] = {1, 0, 0, 0};
    int divided = 0;
    for (int i = 0; i < piece.plan.rank; ++i) {
      if (i == pair_axis) continue;
      axes_[rank_] = piece.plan.axes[i];
      if (2 * axes_[rank_].extent > axes_[divided].extent) divided = rank_;
      ++rank_;
    }
    Axis& axis = axes_[divided];
    const Range own = piece.portion_of(axis.extent);
    dst_ += own.first * axis.dst;
    src_ += own.first * axis.src;
    axis.extent = own.end - own.first;
    is_empty_ = axis.extent == 0;
  }

  void copy(Stores stores) const noexcept {
    if (is_empty_) return;
    const CopyPairs copy_sheet = copy_pairs_for(run_, vector_loops(stores.bytes));
    PairSheet sheet{dst_,     src_,     across_,
                    axes_[0], axes_[1], stores.small ? Lookahead{} : lookahead()};
    int64_t index[max_rank] = {};
    for (;;) {
      copy_sheet(sheet, run_);
      int i = 2;
      for (; i < rank_ && ++index[i] == axes_[i].extent; ++i) {
        sheet.dst -= (axes_[i].extent - 1) * axes_[i].dst;
        sheet.src -= (axes_[i].extent - 1) * axes_[i].src;
        index[i] = 0;
      }
      if (i >= rank_) return;
      sheet.dst += axes_[i].dst;
      sheet.src += axes_[i].src;
    }
  }

 private:
  /// A fixed distance along the first axis that is long enough. At that axis's end it misses some
  /// pairs, which costs less than following the walk would.
  Lookahead lookahead() const noexcept {
    int64_t steps = prefetch_distance / std::max(run_, cache_line);
    for (int i = 0; i < rank_; ++i) {
      const Axis& axis = axes_[i];
      if (axis.extent > 2 * steps || i == rank_ - 1) {
        return axis.extent > steps ? Lookahead{steps * axis.dst, steps * axis.src} : Lookahead{};
      }
      steps = (steps - 1) / axis.extent + 1;
    }
    return {};
  }

  int64_t run_;
  int64_t dst_;
  int64_t src_;
  Axis across_;
  Axis axes_[max_rank];
  int rank_ = 0;
  bool is_empty_;
};

}  // namespace stridefill::detail::host
