#include "kernels/host/ghosts/pencil_ends.hpp"

#include "kernels/host/memory/copier.hpp"

namespace stridefill::detail::host {
namespace {

template <class Copier>
void copy_any_ends(const StridedRuns& stretch, const EndCopy* copies, int count, int64_t run) {
  const Copier copier{run};
  for (StridedRuns pencils = stretch; pencils.count > 0; --pencils.count) {
#pragma GCC unroll 2
    for (const EndCopy* copy = copies; copy != copies + count; ++copy) {
      copier(at(pencils.dst + copy->dst), at(pencils.src + copy->src), copy->signs);
    }
    pencils.dst += pencils.dst_stride;
    pencils.src += pencils.src_stride;
  }
}

/// The same with the copies held in registers.
template <class Copier, int Count>
void copy_few_ends(const StridedRuns& stretch, const EndCopy* copies, int /*count*/, int64_t run) {
  const Copier copier{run};
  EndCopy held[Count];
  for (int i = 0; i < Count; ++i) held[i] = copies[i];
  for (StridedRuns pencils = stretch; pencils.count > 0; --pencils.count) {
#pragma GCC unroll 4
    for (const EndCopy& copy : held) {
      copier(at(pencils.dst + copy.dst), at(pencils.src + copy.src), copy.signs);
    }
    pencils.dst += pencils.dst_stride;
    pencils.src += pencils.src_stride;
  }
}

/// The same where the copies write neighbours two by two, as those of a mirror of even width do.
/// Each pair is then one store, so that a mirror costs no more than a periodic side.
template <class T, int Pairs>
void copy_paired_ends(const StridedRuns& stretch, const EndCopy* copies, int /*count*/,
                      int64_t /*run*/) {
  using Pair [[gnu::vector_size(2 * sizeof(T))]] = T;
  struct {
    int64_t dst;
    int64_t src[2];
    Pair signs;
  } held[Pairs];
  for (auto& pair : held) {
    pair = {copies[0].dst,
            {copies[0].src, copies[1].src},
            Pair{static_cast<T>(copies[0].signs.low), static_cast<T>(copies[1].signs.low)}};
    copies += 2;
  }
  for (StridedRuns pencils = stretch; pencils.count > 0; --pencils.count) {
#pragma GCC unroll 4
    for (const auto& pair : held) {
      const Pair both{load<T>(at(pencils.src + pair.src[0])),
                      load<T>(at(pencils.src + pair.src[1]))};
      store(at(pencils.dst + pair.dst), both ^ pair.signs);
    }
    pencils.dst += pencils.dst_stride;
    pencils.src += pencils.src_stride;
  }
}

bool come_in_pairs(const EndCopy* copies, int count, int64_t run) noexcept {
  for (int i = 0; i < count; i += 2) {
    if (copies[i + 1].dst != copies[i].dst + run) return false;
  }
  return true;
}

}  // namespace

CopyPencilEnds copy_pencil_ends_for(const EndCopy* copies, int count, int64_t run) noexcept {
  if ((count == 4 || count == 8) && (run == 4 || run == 8) && come_in_pairs(copies, count, run)) {
    if (run == 4)
      return count == 4 ? copy_paired_ends<std::uint32_t, 2> : copy_paired_ends<std::uint32_t, 4>;
    return count == 4 ? copy_paired_ends<uint64_t, 2> : copy_paired_ends<uint64_t, 4>;
  }
  return with_copier(run, [&](auto copier) -> CopyPencilEnds {
    using Copier = decltype(copier);
    if (count == 1) return copy_few_ends<Copier, 1>;
    if (count == 2) return copy_few_ends<Copier, 2>;
    return count == 4 ? copy_few_ends<Copier, 4> : copy_any_ends<Copier>;
  });
}

}  // namespace stridefill::detail::host
