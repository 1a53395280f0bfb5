#include "kernels/host/row_ends.hpp"

#include <algorithm>

#include "kernels/host/copier.hpp"

namespace stridefill::detail::host {
namespace {

using std::int64_t;

template <class Copier>
void copy_any_ends(const RowStretch& stretch, const EndCopy* copies, int count, int64_t run) {
  const Copier copier{run};
  for (RowStretch rows = stretch; rows.count > 0; --rows.count) {
#pragma GCC unroll 2
    for (const EndCopy* copy = copies; copy != copies + count; ++copy) {
      copier(at(rows.dst + copy->dst), at(rows.src + copy->src), copy->signs);
    }
    rows.dst += rows.dst_stride;
    rows.src += rows.src_stride;
  }
}

/// The same with the copies held in registers.
template <class Copier, int Count>
void copy_few_ends(const RowStretch& stretch, const EndCopy* copies, int /*count*/, int64_t run) {
  const Copier copier{run};
  EndCopy held[Count];
  for (int i = 0; i < Count; ++i) held[i] = copies[i];
  for (RowStretch rows = stretch; rows.count > 0; --rows.count) {
#pragma GCC unroll 4
    for (const EndCopy& copy : held) {
      copier(at(rows.dst + copy.dst), at(rows.src + copy.src), copy.signs);
    }
    rows.dst += rows.dst_stride;
    rows.src += rows.src_stride;
  }
}

}  // namespace

CopyRowEnds copy_row_ends_for(int64_t run, int count) noexcept {
  return with_copier(run, [&](auto copier) -> CopyRowEnds {
    using Copier = decltype(copier);
    if (count == 1) return copy_few_ends<Copier, 1>;
    if (count == 2) return copy_few_ends<Copier, 2>;
    return count == 4 ? copy_few_ends<Copier, 4> : copy_any_ends<Copier>;
  });
}

}  // namespace stridefill::detail::host
