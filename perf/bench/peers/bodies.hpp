/// \file
/// What a peer's loop does with one element, on a CPU or a GPU. A body is made from a case that it
/// `suits`, and is called with the element's offsets in the destination, the mask and the source.
#pragma once

#include "peers/compile_time.hpp"
#include "peers/elements.hpp"
#include "peers/implementation.hpp"

namespace perf {

inline bool selects_nothing(const Case& c) { return !c.has_mask() && !c.has_indices(); }

template <class T>
struct Fill {
  static bool writes(const Case& c) {
    return has_element<T>(c) && !c.has_source() && c.operation != Operation::set_identity;
  }
  static bool suits(const Case& c) { return writes(c) && selects_nothing(c); }

  Fill(const Case& c, const Handles& handles)
      : destination(static_cast<T*>(handles.destination)), value(from_bytes<T>(fill_element(c))) {}

  PERF_FUNCTION T read(Index /*source_at*/) const { return value; }
  PERF_FUNCTION void operator()(Index at, Index /*mask_at*/, Index /*source_at*/) const {
    destination[at] = value;
  }

  T* destination;
  T value;
};

template <class T>
struct Copy {
  static bool writes(const Case& c) { return has_element<T>(c) && c.has_source(); }
  static bool suits(const Case& c) { return writes(c) && selects_nothing(c); }

  Copy(const Case& /*c*/, const Handles& handles)
      : destination(static_cast<T*>(handles.destination)),
        source(static_cast<const T*>(handles.source)) {}

  PERF_FUNCTION T read(Index source_at) const { return source[source_at]; }
  PERF_FUNCTION void operator()(Index at, Index /*mask_at*/, Index source_at) const {
    destination[at] = source[source_at];
  }

  T* destination;
  const T* source;
};

template <class T>
struct Identity {
  static bool suits(const Case& c) {
    return has_element<T>(c) && c.operation == Operation::set_identity;
  }

  Identity(const Case& c, const Handles& handles)
      : destination(static_cast<T*>(handles.destination)),
        one(from_bytes<T>(uniform_element(c.array, 1))),
        is_upper(c.part == stridefill::Part::upper) {}

  PERF_FUNCTION void operator()(Index at, Index diagonal, Index /*source_at*/) const {
    if (!is_upper || diagonal >= 0) destination[at] = diagonal == 0 ? one : T{};
  }

  T* destination;
  T one;
  bool is_upper;
};

/// A whole `N` by `N` identity of doubles, which starts at the offset.
template <int N, int ColumnStep, bool IsUpper = false>
struct SmallIdentity {
  static bool suits(const Case& c) {
    if (!Identity<U64>::suits(c) || (c.part == stridefill::Part::upper) != IsUpper) return false;
    const Layout all = layout_of(c.array);
    return all.extents.back() == N && all.extents[all.rank() - 2] == N &&
           agrees(ColumnStep, all.strides.back());
  }

  SmallIdentity(const Case& c, const Handles& handles) : element(c, handles) {
    const Layout all = layout_of(c.array);
    row_step = all.strides[all.rank() - 2];
    column_step = all.strides.back();
  }

  PERF_FUNCTION void operator()(Index at, Index /*mask_at*/, Index /*source_at*/) const {
    for (int i = 0; i < N; ++i) {
      U64* const row = element.destination + at + i * row_step;
      for (int j = IsUpper ? i : 0; j < N; ++j) {
        row[j * known_or<ColumnStep>(column_step)] = i == j ? element.one : 0;
      }
    }
  }

  Identity<U64> element;
  Index row_step = 0;
  Index column_step = 0;
};

template <class Mask>
struct ByMask {
  static bool suits(const Case& c) { return c.has_mask() && c.mask_bytes == Index{sizeof(Mask)}; }

  ByMask(const Case& /*c*/, const Handles& handles)
      : mask(static_cast<const Mask*>(handles.mask)) {}

  PERF_FUNCTION bool select(Index& /*at*/, Index mask_at, Index& /*source_at*/) const {
    return mask[mask_at] != 0;
  }

  const Mask* mask;
};

/// Moves the source's offset, or else the destination's, from row `i` to row `indices[i]`.
template <bool Gathers>
struct ByIndex {
  static bool suits(const Case& c) {
    return c.has_indices() && (c.operation == Operation::gather) == Gathers;
  }

  ByIndex(const Case& c, const Handles& handles)
      : indices(static_cast<const std::int32_t*>(handles.mask)),
        pitch(operands_of(c)[Gathers ? 2 : 0].strides[0]) {}

  PERF_FUNCTION bool select(Index& at, Index i, Index& source_at) const {
    const Index distance = (indices[i] - i) * pitch;
    at += Gathers ? 0 : distance;
    source_at += Gathers ? distance : 0;
    return true;
  }

  const std::int32_t* indices;
  Index pitch;
};

/// A `Fill` or a `Copy` of the elements that a mask or an index list selects.
template <class Selector, class Write>
struct Selected {
  static bool suits(const Case& c) { return Selector::suits(c) && Write::writes(c); }

  Selected(const Case& c, const Handles& handles) : selector(c, handles), write(c, handles) {}

  PERF_FUNCTION void operator()(Index at, Index mask_at, Index source_at) const {
    if (selector.select(at, mask_at, source_at)) write(at, mask_at, source_at);
  }

  Selector selector;
  Write write;
};

template <class T, class Mask = U8>
using MaskedFill = Selected<ByMask<Mask>, Fill<T>>;
template <class T, class Mask = U8>
using MaskedCopy = Selected<ByMask<Mask>, Copy<T>>;
template <class T>
using IndexedFill = Selected<ByIndex<false>, Fill<T>>;
template <class T>
using Scatter = Selected<ByIndex<false>, Copy<T>>;
template <class T>
using Gather = Selected<ByIndex<true>, Copy<T>>;

/// A masked `Fill` or `Copy` that stores every element, the unselected ones with their old value.
template <template <class> class Write, class T>
struct Blend {
  static bool suits(const Case& c) {
    return c.is_exclusive && ByMask<U8>::suits(c) && Write<T>::writes(c);
  }

  Blend(const Case& c, const Handles& handles) : selector(c, handles), write(c, handles) {}

  PERF_FUNCTION void operator()(Index at, Index mask_at, Index source_at) const {
    // With `?:` a compiler may see that the old value need not be stored, and branch.
    const auto kept = static_cast<T>(selector.mask[mask_at] == 0 ? -1 : 0);
    T& element = write.destination[at];
    element = static_cast<T>((element & kept) | (write.read(source_at) & ~kept));
  }

  ByMask<U8> selector;
  Write<T> write;
};

}  // namespace perf
