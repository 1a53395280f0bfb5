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

/// Plans laid end to end, so that threads can divide them. What one thread takes is its *share*:
/// a stretch of equal weight, made of whole plans and pieces of plans.
class HostWork {
 public:
  /// `ends` is room for one number for each plan, and must outlive this. Throws if a plan has no
  /// kernel, so that nothing throws once threads run.
  HostWork(Plans plans, std::int64_t* ends, const Policy& policy);
  /// A whole halo, which must outlive this. It is for one thread alone.
  HostWork(const host::HaloGrid& halo, const Policy& policy) noexcept;

  /// Whether the calling thread is done sooner than others could be woken.
  bool is_small() const noexcept { return small_; }

  /// Whether a plan has an index list that must be checked before anything is written.
  bool has_lists() const noexcept { return list_bytes_ > 0; }
  /// The work of checking those lists, which points `stray` at a plan with an index out of range.
  HostWork check_of_lists(std::atomic<const Plan*>& stray) const noexcept;
  /// That check and then, if it passes, this work. It is for one thread alone.
  HostWork after_check_of_lists(std::atomic<const Plan*>& stray) const noexcept;

  void run_all() const;
  void run_share(int share, int shares) const;

  /// How one plan would run on so many threads.
  static std::string explain(const Plan& plan, const Policy& policy, int threads);

 private:
  /// Does a share of the check, if there is one. Returns whether to go on and write.
  bool check_share(int share, int shares) const;

  /// If the faces of a halo start at `first`, lie before `end`, and can be written as a whole, does
  /// that. Returns how many plans it has done.
  std::ptrdiff_t run_whole_halo(const Plan* first, const Plan* end) const noexcept;

  Plans plans_{};
  const std::int64_t* ends_ = nullptr;
  const host::HaloGrid* halo_ = nullptr;  ///< In place of the plans.
  host::Stores stores_;
  bool small_;
  bool lists_are_small_ = true;
  bool writes_ = true;
  std::int64_t list_bytes_ = 0;
  std::atomic<const Plan*>* stray_ = nullptr;
};

}  // namespace stridefill::detail
