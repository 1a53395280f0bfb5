/// \file
/// Writes the pencils of a face. Here a *pencil* is the face's innermost axes: the few runs of one
/// cell, such as its channels, along the innermost folded axis. Its *ends* are the ghosts of that
/// axis, and its *middle* is what lies between them, which the face has only if it is another
/// axis's.
#pragma once

#include "kernels/host/ghosts/face_axis.hpp"
#include "kernels/host/ghosts/pencil_ends.hpp"
#include "kernels/host/stores.hpp"

namespace stridefill::detail::host {

class Pencils {
 public:
  Pencils(const Plan& plan, Stores stores) noexcept;

  /// How many of the plan's axes lie within a pencil.
  int axes() const noexcept { return axes_; }
  int64_t bytes() const noexcept { return folded_.extent * cell_runs_ * run_; }

  /// From now on writes only the piece's portion of each pencil.
  void keep_portion(const Piece& piece) noexcept;

  /// Takes the channel of the next pencils, and the sides of the other axes that act on them. Most
  /// pencils have those of the ones before, which then costs nothing.
  void set_rules(ActingSides sides, int64_t channel) noexcept {
    if (channel != channel_ || (sides & acting_) != sides_) change_rules(sides, channel);
  }

  void write(const StridedRuns& pencils) const noexcept;

 private:
  /// Pencils with more runs than these in a cell, or at their ends, have fewer axes.
  static constexpr int most_cell_runs = 16;
  static constexpr int most_end_runs = 64;

  /// A run, and what it gets.
  struct Target {
    int64_t dst;
    int64_t src;
    int64_t bytes;
    const Byte* constant;  ///< One element; or null, to copy from `src`.
    bool negated;
  };

  /// Runs in ascending order. One that continues the last is joined to it.
  template <int Capacity>
  struct Targets {
    void add(const Target& target) noexcept;

    int count = 0;
    Target list[Capacity];
  };

  void change_rules(ActingSides sides, int64_t channel) noexcept;
  Target target_of(const Place& cell, int cell_run) const noexcept;
  ActingSides sides_acting_on(int64_t channel) const noexcept;
  void set_end_copies(const Targets<most_end_runs>& copies) noexcept;

  void pair_constant_ends() noexcept;
  void write_strided(const Target& target, const StridedRuns& runs) const noexcept;
  void write_middles(const StridedRuns& pencils) const noexcept;

  // The layout of a pencil.
  const BoundaryRules& rules_;
  int period_;
  int64_t run_;
  Signs signs_;
  const VectorLoops& vectors_;  ///< The next step reads ghost cells, so they are never streamed.
  bool prefetches_;
  int axes_ = 0;
  FaceAxis folded_ = FaceAxis::single();  ///< The folded one among them, if there is one.
  Range middle_{};
  bool writes_ends_ = true;
  int cell_runs_ = 1;
  int64_t cell_offsets_[most_cell_runs];
  int64_t cell_channels_[most_cell_runs];

  // What `set_rules` has made of it. No channel is -1, so its first call changes the rules.
  ActingSides acting_ = 0;  ///< All the sides that can act on the channels of these pencils.
  ActingSides sides_ = 0;
  int64_t channel_ = -1;
  Targets<most_cell_runs> middle_cell_;
  Targets<most_end_runs> other_ends_;  ///< Constants and long runs.
  int end_copy_count_ = 0;
  int64_t end_copy_bytes_ = 0;
  CopyPencilEnds copy_ends_ = nullptr;
  /// Whether the end copies read `constant_ends_`, by its address, and not the source's pencils.
  bool ends_are_constants_ = false;
  Byte constant_ends_[2][cache_line];
  union {  // Leaves the copies unmade until they are needed.
    EndCopy end_copies_[most_end_runs];
  };
};

}  // namespace stridefill::detail::host
