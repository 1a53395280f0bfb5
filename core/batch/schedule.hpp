#pragma once

#include <vector>

#include "core/plan/plan.hpp"

namespace stridefill::detail {

/// Cuts a batch's plans, in their order, into stages that can each be one launch. A stage ends
/// only before a plan that may touch bytes that the stage writes, or write bytes that it reads.
/// `step_ends[s]` is where the plans of step `s` end. A step is an entry, or one launch's part of a
/// halo, and its own plans never conflict.
std::vector<Plans> schedule(const std::vector<Plan>& plans,
                            const std::vector<std::size_t>& step_ends);

/// An order of the steps with the same result, in which more of them can share a launch: among
/// neighbouring entries that do not conflict, all the first steps come first, then all the second.
/// `entry_ends[e]` is where the steps of entry `e` end.
std::vector<std::size_t> interleave(const std::vector<Plan>& plans,
                                    const std::vector<std::size_t>& step_ends,
                                    const std::vector<std::size_t>& entry_ends);

/// Whether any plan may write an index list whose indices must be in range. If none does, all such
/// lists can be checked before the first stage.
bool may_write_a_checked_list(const std::vector<Plans>& stages);

/// How many accesses `schedule` has sorted or compared on this thread. A test judges by it how
/// planning grows, which a clock could not do reliably.
std::size_t scheduling_work() noexcept;

}  // namespace stridefill::detail
