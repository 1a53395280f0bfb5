#pragma once

#include <atomic>
#include <cstdint>
#include <string>

#include "core/launch/backend.hpp"
#include "kernels/host/dispatch.hpp"
#include "kernels/host/ghosts/whole_halo.hpp"

namespace stridefill::detail {

/// The defaults for `threads` threads of this CPU.
Policy host_policy(int threads);

/// The CPU's model and instruction set.
std::string host_name();

/// The plans of one launch, as threads divide them. What one thread takes is its *share*: an equal
/// portion of each heavy plan, and a stretch of equal weight of the light ones, laid end to end.
class HostWork {
 public:
  /// What one plan brings to the launch.
  struct Load {
    /// The outermost face of a whole halo stands for the others, which have nothing to do.
    enum Part : std::uint8_t { own_plan, whole_halo, nothing };

    std::int64_t end;  ///< Of its stretch among the light plans. Any other plan's is empty.
    Part part = own_plan;
    bool is_heavy = false;
  };

  /// `loads` is room for one for each plan, and must outlive this. Throws if a plan has no kernel,
  /// so that nothing throws once threads run.
  HostWork(Plans plans, Load* loads, const Policy& policy, int threads);
  /// A whole halo, which must outlive this.
  HostWork(const host::HaloGrid& halo, const Policy& policy) noexcept;

  /// Whether so many threads do better to share a whole halo than its faces.
  static bool divides(const host::HaloGrid& halo, int threads) noexcept;

  /// Whether the calling thread is done sooner than others could be woken.
  bool is_small() const noexcept { return small_; }

  /// Whether a plan has an index list that must be checked before anything is written.
  bool has_lists() const noexcept { return list_bytes_ > 0; }
  /// The work of checking those lists, which points `stray` at a plan with an index out of range.
  HostWork check_of_lists(std::atomic<const Plan*>& stray) const noexcept;
  /// That check and then, if it passes, this work. It is for one thread alone.
  HostWork after_check_of_lists(std::atomic<const Plan*>& stray) const noexcept;

  void run_all() const;
  /// Work that `is_small` has only one share.
  void run_share(int share, int shares) const;

  /// How one plan would run on so many threads.
  static std::string explain(const Plan& plan, const Policy& policy, int threads);

 private:
  /// Does a share of the check, if there is one. Returns whether to go on and write.
  bool check_share(int share, int shares) const;

  // Until `lay_end_to_end`, a load's `end` holds its weight, and `total` their sum.

  /// Gives the weight of each halo that is best written whole to its outermost face. Returns the
  /// new total.
  std::int64_t join_faces(Load* loads, std::int64_t total, int threads) const noexcept;
  /// Tells the heavy plans from the light ones, and turns each weight into an end.
  void lay_end_to_end(Load* loads, std::int64_t total, int threads) noexcept;

  void run_portion(std::size_t plan, host::Portion portion) const noexcept;

  Plans plans_{};
  const Load* loads_ = nullptr;
  host::Range heavy_{0, 0};               ///< All the heavy plans lie among these.
  const host::HaloGrid* halo_ = nullptr;  ///< In place of the plans.
  host::Stores stores_;
  bool small_;
  bool lists_are_small_ = true;
  bool writes_ = true;
  std::int64_t list_bytes_ = 0;
  std::atomic<const Plan*>* stray_ = nullptr;
};

}  // namespace stridefill::detail
