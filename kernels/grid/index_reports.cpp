#include "kernels/grid/index_reports.hpp"

#include <string>

#include "core/interface/message.hpp"

namespace stridefill::detail::grid {

void IndexReports::raise(uint64_t report, const char* operation) {
  epoch_ = epoch_ % UINT8_MAX + 1;
  const auto culprit = static_cast<Operation>(static_cast<uint8_t>(report) - 1);
  const int64_t index = static_cast<int64_t>(report) >> report_index_shift;
  const std::string which =
      index == STRIDEFILL_HUGE_INDEX ? "a huge index" : "the index " + std::to_string(index);
  fail(ErrorCode::device, operation, "an earlier ", name_of(culprit), " on this queue had ", which,
       ", which is out of range, and wrote only the slices of its valid indices; correct its list, "
       "or to skip such indices, ",
       Term::pass_skipping);
}

}  // namespace stridefill::detail::grid
