#include "kernels/host/dispatch.hpp"

#include <hwy/cache_control.h>

#include "core/interface/message.hpp"
#include "kernels/host/kernel_choice.hpp"
#include "kernels/host/memory/loops.hpp"

namespace stridefill::detail::host {

void run_piece(const Plan& plan, int64_t begin, int64_t end, Stores stores) {
  // Work in place has just read each line into the cache, so streaming would save nothing.
  if (stores.streaming && plan.reads_source() && plan.src.pointer() == plan.dst.pointer()) {
    stores.streaming = false;
  }
  const VectorLoops& vectors = vector_loops(stores.bytes);
  stores.masked = vectors.has_masked_stores;
  if (plan.work == works::fill && plan.rank == 0 && end - begin == plan.run) {
    // The commonest call of all, and often a small one, is one run that needs no walk.
    vectors.fill_value(plan.dst.pointer(), plan.run, plan.value, plan.period, stores.streaming);
  } else {
    choose_kernel(plan, stores)({plan, begin, end}, stores);
  }
  if (stores.streaming) hwy::FlushStream();
}

const char* simd_target() { return vector_loops(cache_line).target(); }

std::string explain(const Plan& plan, Stores stores) {
  const VectorLoops& vectors = vector_loops(stores.bytes);
  stores.masked = vectors.has_masked_stores;
  Kernel* const kernel = choose_kernel(plan, stores);
  const NamedKernel& named =
      *std::find_if(std::begin(all_kernels), std::end(all_kernels),
                    [&](const auto& entry) { return entry.kernel == kernel; });
  if (named.is_scalar && plan.run < cache_line) {
    return concatenate("kernel: ", named.name, ", width ", plan.run, " bytes, as runs are short");
  }
  return concatenate("kernel: ", named.name, ", width ", vectors.width(), " bytes (", simd_target(),
                     ")", stores.streaming ? ", streaming long runs past the cache" : "");
}

}  // namespace stridefill::detail::host
