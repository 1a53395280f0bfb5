// Compiles the vector kernels for each instruction set, and picks one at run time.
#include "kernels/host/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/host/dispatch.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/host/copy/long_copies.hpp"
#include "kernels/host/copy/medium_copies.hpp"
#include "kernels/host/copy/short_copies.hpp"
#include "kernels/host/fill/long_runs-inl.hpp"
#include "kernels/host/ghosts/faces.hpp"
#include "kernels/host/mask/masked_blocks-inl.hpp"
#include "kernels/host/mask/masked_table-inl.hpp"
#include "kernels/host/mask/masked_tiles-inl.hpp"
#include "kernels/host/transpose/shuffled_copies.hpp"
#include "kernels/host/transpose/tile_copies.hpp"

HWY_BEFORE_NAMESPACE();
namespace stridefill::detail::host::HWY_NAMESPACE {

/// A fill of matrices that are each one period of `matrix`, which this writes.
Plan as_pattern(const Plan& plan, Byte* matrix) {
  Plan one = plan;
  one.rank = 2;
  one.dst = {matrix, 0, {}};
  write_short_runs(one, 0, one.runs());

  Plan fill = plan;
  fill.work = works::fill;
  fill.value = matrix;
  fill.run = one.bytes();
  fill.period = static_cast<int>(fill.run);
  int folded = 2;
  if (plan.axes[2].dst == fill.run) {
    fill.run *= plan.axes[2].extent;
    folded = 3;
  }
  fill.rank -= folded;
  std::copy_n(plan.axes + folded, fill.rank, fill.axes);
  return fill;
}

template <class D>
HWY_NOINLINE void run_with(D d, const Plan& plan, int64_t begin, int64_t end, Stores stores) {
  const int64_t run = plan.run;
  const bool masked_stores = STRIDEFILL_MASKED_STORES != 0 && stores.bytes >= cache_line;
  switch (choose_kernel(plan, {masked_stores, stores.streaming, !stores.small})) {
    case HostKernel::long_runs:
      return long_runs(d, plan, begin, end, stores);
    case HostKernel::short_runs:
      return write_short_runs(plan, begin / run, end / run);
    case HostKernel::offset_table:
      return plan.reads_selector() ? masked_by_table(plan, begin / run, end / run, stores)
                                   : fill_by_table(plan, begin / run, end / run);
    case HostKernel::blocks:
      return masked_blocks(plan, begin / run, end / run, stores);
    case HostKernel::masked_tiles:
      return masked_tiles({plan, begin, end}, stores);
    case HostKernel::identity_rows:
      return identity_rows(d, plan, begin / run, end / run, stores.streaming);
    case HostKernel::small_matrix:
      // One thread writes it all: that of the first piece.
      if (begin == 0 && end > 0) small_matrix(d, plan);
      return;
    case HostKernel::matrix_pattern: {
      Byte matrix[longest_period];
      return long_runs(d, as_pattern(plan, matrix), begin, end, stores);
    }
    case HostKernel::long_copies:
      return copy_long_runs({plan, begin, end}, stores);
    case HostKernel::medium_copies:
      return copy_medium_runs({plan, begin, end}, stores);
    case HostKernel::row_copies:
      return copy_rows({plan, begin, end}, stores);
    case HostKernel::tile_copies:
      return copy_tiles({plan, begin, end}, stores);
    case HostKernel::indexed_copies:
      return copy_indexed({plan, begin, end});
    case HostKernel::masked_negation:
      return copy_masked_negated({plan, begin, end});
    case HostKernel::face:
      return write_face({plan, begin, end}, stores);
  }
}

template <std::size_t Width>
HWY_INLINE void run_at_width(const Plan& plan, int64_t begin, int64_t end, Stores stores) {
  const hn::CappedTag<Byte, Width> d;
  if (plan.work != works::fill || plan.rank > 0) return run_with(d, plan, begin, end, stores);
  // The commonest call of all, and often a small one, needs no walk.
  const UnrolledPattern value(plan.value, plan.period);
  write_run(d, plan.dst.pointer() + begin, end - begin, value,
            begin == 0 ? 0 : begin % value.period, stores.streaming);
}

void run_on_target(const Plan& plan, int64_t begin, int64_t end, Stores stores) {
  if (stores.bytes >= 64) {
    run_at_width<64>(plan, begin, end, stores);
  } else if (stores.bytes == 32) {
    run_at_width<32>(plan, begin, end, stores);
  } else {
    run_at_width<16>(plan, begin, end, stores);
  }
  if (stores.streaming) hwy::FlushStream();
}

int64_t target_id() { return HWY_TARGET; }
int vector_bytes() { return static_cast<int>(hn::Lanes(hn::CappedTag<Byte, cache_line>())); }
bool has_masked_stores() { return STRIDEFILL_MASKED_STORES != 0; }

}  // namespace stridefill::detail::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "core/interface/message.hpp"
#include "kernels/host/transpose/shuffle_choice.hpp"

namespace stridefill::detail::host {

HWY_EXPORT(run_on_target);
HWY_EXPORT(target_id);
HWY_EXPORT(vector_bytes);
HWY_EXPORT(has_masked_stores);

namespace {

const char* text_of(Shuffle order) noexcept {
  switch (order) {
    case Shuffle::strided:
      return "run by run";
    case Shuffle::reversed:
      return "reversed in registers";
    case Shuffle::broadcast:
      return "each from one element";
    case Shuffle::from_planes:
      return "joined from planes in registers";
    case Shuffle::to_planes:
      return "split into planes in registers";
    case Shuffle::fields:
      return "split into planes, a stretch of records at a time";
  }
  return "";
}

}  // namespace

void run_piece(const Plan& plan, std::int64_t begin, std::int64_t end, Stores stores) {
  // Work in place has just read each line into the cache, so streaming would save nothing.
  if (stores.streaming && plan.reads_source() && plan.src.pointer() == plan.dst.pointer()) {
    stores.streaming = false;
  }
  HWY_DYNAMIC_DISPATCH(run_on_target)(plan, begin, end, stores);
}

const char* simd_target() { return hwy::TargetName(HWY_DYNAMIC_DISPATCH(target_id)()); }

std::string explain(const Plan& plan, Stores stores) {
  const bool masked_stores =
      HWY_DYNAMIC_DISPATCH(has_masked_stores)() && stores.bytes >= cache_line;
  const int width = std::min(std::max(stores.bytes, 16), HWY_DYNAMIC_DISPATCH(vector_bytes)());
  const std::string vectors =
      concatenate(", width ", width, " bytes (", simd_target(), ")",
                  stores.streaming ? ", streaming long runs past the cache" : "");
  const char* mixed = masked_stores ? "; masked stores where a row's elements lie close"
                                    : "; one store for each selected element of a mixed block";
  switch (choose_kernel(plan, {masked_stores, stores.streaming, !stores.small})) {
    case HostKernel::long_runs:
      return "kernel: long runs" + vectors;
    case HostKernel::identity_rows:
      return "kernel: contiguous matrix rows" + vectors;
    case HostKernel::small_matrix:
      return "kernel: one run, then the diagonal" + vectors;
    case HostKernel::matrix_pattern:
      return "kernel: small matrices as a repeating pattern" + vectors;
    case HostKernel::offset_table:
      return concatenate("kernel: a table of offsets, width ", plan.run,
                         " bytes, as runs are short and lie apart");
    case HostKernel::blocks:
      return "kernel: blocks of 64 elements" + vectors + mixed;
    case HostKernel::masked_tiles:
      return "kernel: tiles, as an operand is in another order" + vectors + mixed;
    case HostKernel::long_copies:
      return "kernel: long runs copied one by one" + vectors;
    case HostKernel::medium_copies:
      return "kernel: runs of a few lines, copied a row of them at a time" + vectors;
    case HostKernel::row_copies:
      return concatenate("kernel: rows, ", text_of(choose_shuffle(plan).order), vectors);
    case HostKernel::tile_copies:
      return "kernel: tiles, as the source is in another order or rows are short" + vectors;
    case HostKernel::indexed_copies:
    case HostKernel::masked_negation:
      return concatenate("kernel: scalar, width ", plan.run, " bytes, as runs are short");
    case HostKernel::face:
      return concatenate("kernel: ghost cells, in stretches of rows that fold alike, width ", width,
                         " bytes (", simd_target(), ")");
    case HostKernel::short_runs:
      break;
  }
  return concatenate("kernel: scalar, width ", plan.run, " bytes, as runs and rows are short");
}

}  // namespace stridefill::detail::host
#endif
