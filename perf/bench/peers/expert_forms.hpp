/// \file
/// The expert's loops that are compiled. A case gets the first form that describes it, so a new
/// case whose element, short extent or step is not here needs one more line.
#pragma once

#include <type_traits>

#include "peers/bodies.hpp"
#include "peers/expert.hpp"

namespace perf {

/// What the compiler knows of one loop: its count, and its step in each operand.
template <int Count, int Step, int MaskStep = any, int SourceStep = any>
struct Along {
  static constexpr int count = Count;
  static constexpr int step = Step;
  static constexpr int mask_step = MaskStep;
  static constexpr int source_step = SourceStep;

  static bool describes(const Layouts& nest, std::size_t loop) {
    if (loop >= nest[0].rank()) return Count == any;
    return agrees(Count, nest[0].extents[loop]) && agrees(Step, nest[0].strides[loop]) &&
           agrees(MaskStep, nest[1].strides[loop]) && agrees(SourceStep, nest[2].strides[loop]);
  }
};

/// A body, and its innermost two loops. Those further out have run-time counts and steps.
template <class BodyType, class InnerLoop, class NextLoop = Along<any, any>>
struct Form {
  using Body = BodyType;
  using Inner = InnerLoop;
  using Next = NextLoop;
  static constexpr bool has_cell = Inner::count != any && Inner::count <= longest_cell;
};

/// Forms, or further lists.
template <class... Entries>
struct List {};

/// Contiguous rows of each of these lengths.
template <class Body, int MaskStep, int SourceStep, int... Counts>
using Rows = List<Form<Body, Along<Counts, 1, MaskStep, SourceStep>>...>;

/// Cells whose elements lie in planes of their own.
template <class Body, int... Counts>
using Planes = List<Form<Body, Along<Counts, any>>...>;

/// Records of each of these lengths: from planes, to planes, and to one plane after another.
template <class T, int... Counts>
using Records = List<Form<Copy<T>, Along<Counts, 1>, Along<any, Counts, any, 1>>...,
                     Form<Copy<T>, Along<Counts, any, any, 1>, Along<any, 1, any, Counts>>...,
                     Form<Copy<T>, Along<any, 1, any, Counts>>...>;

/// For the suite "one_thread". Its seeded shapes keep to these lengths.
using OneThreadForms =
    List<Rows<Blend<Fill, U8>, 1, any, any>, Rows<Blend<Fill, U16>, 1, any, any>,
         Rows<Blend<Copy, U8>, 1, 1, any>, Rows<Blend<Copy, U16>, 1, 1, any>,
         Rows<MaskedFill<U32>, 0, any, 24, 30, 36, 40, 47, 60>,
         Rows<MaskedCopy<U32>, 0, 1, 24, 30, 36, 40, 47, 60>, Records<U64, 6, 7, 9, 10, 12>>;

using FillForms = List<Rows<Fill<U8>, any, any, 13>, Rows<Fill<U32>, any, any, 3>,
                       Rows<Fill<U64>, any, any, 2, 3, 8, 16, 20, 32>, Planes<Fill<U64>, 3, 4>,
                       Form<Fill<U8>, Along<any, 4>>, Form<Fill<U32>, Along<any, 2>>,
                       Form<Fill<U64>, Along<any, 3>>, Form<Fill<U64>, Along<any, 5>>>;

using IdentityForms =
    List<Planes<SmallIdentity<3, 1>, 1>, Planes<SmallIdentity<5, 1>, 1>,
         Planes<SmallIdentity<5, any>, 1>, Planes<SmallIdentity<8, 1>, 1>,
         Planes<SmallIdentity<8, 1, true>, 1>, Rows<Identity<U64>, 1, any, 3, 5, 8, any>,
         Rows<Identity<U64>, 0, any, any>, Rows<Identity<U32>, 1, any, any>>;

using MaskForms =
    List<Rows<MaskedFill<U64>, 1, any, 8>, Rows<MaskedFill<U64>, 0, any, 3>,
         Form<MaskedFill<U64>, Along<any, 3, 1>>, Rows<MaskedFill<U32>, 0, any, any>,
         Rows<MaskedFill<U32, U16>, 1, any, any>, Rows<MaskedFill<U32, U32>, 1, any, any>,
         Rows<MaskedFill<U32, U64>, 1, any, any>, Rows<MaskedCopy<U32, U32>, 1, 1, any>>;

using CopyForms = List<Records<U64, 3>, Records<U8, 3>, Rows<Copy<U32>, any, 1, 3>,
                       Rows<Copy<U64>, any, 1, 2, 32>, Planes<Copy<U64>, 2, 5>,
                       Form<Copy<U64>, Along<any, 1, any, 2>>>;

/// An index for each element, or for each contiguous row of any length.
template <class T>
using AnyIndexed = List<Rows<IndexedFill<T>, 1, any, any>, Rows<IndexedFill<T>, 0, any, any>,
                        Rows<Gather<T>, 1, 1, any>, Rows<Gather<T>, 0, 1, any>,
                        Rows<Scatter<T>, 1, 1, any>, Rows<Scatter<T>, 0, 1, any>>;

using IndexForms =
    List<Rows<IndexedFill<U64>, 0, any, 3>, Form<IndexedFill<U64>, Along<3, any, 0>>,
         Rows<Gather<U64>, 0, 1, 3>, Rows<Gather<U32>, 0, 1, 7, 64>, Rows<Scatter<U64>, 0, 1, 3>,
         Rows<Scatter<U32>, 0, 1, 64>, AnyIndexed<U32>, AnyIndexed<U64>>;

/// Rows of any length with a unit stride, which is all that is known of a random layout.
template <class... T>
using UnitRows = List<Rows<Fill<T>, any, any, any>..., Rows<MaskedFill<T>, 1, any, any>...,
                      Rows<MaskedCopy<T>, 1, 1, any>..., Rows<Copy<T>, any, 1, any>...>;

/// A unit stride in the destination alone, as in a transpose.
template <class... T>
using Transposes = List<Rows<Copy<T>, any, any, any>..., Rows<MaskedFill<U32>, any, any, any>,
                        Rows<MaskedCopy<U32>, 1, any, any>>;

using Forms = List<FillForms, IdentityForms, MaskForms, CopyForms, IndexForms,
                   UnitRows<U8, U16, Pixel<U8, 3>, U32, Pixel<U16, 3>, U64, Pixel<U32, 3>,
                            Pixel<U64, 2>, Pixel<U64, 3>>,
                   Transposes<U8, U16, U32, U64, Pixel<U64, 2>>>;

/// Finds the first form that describes a nest, and gives its `Maker<Form>::make`, or null.
template <template <class> class Maker, class Make>
struct FormFinder {
  template <class Body, class Inner, class Next>
  Make find(Form<Body, Inner, Next> /*form*/) const {
    using Candidate = Form<Body, Inner, Next>;
    const bool fits = (walk == Walk::elements || Candidate::has_cell) &&
                      Inner::describes(nest, 0) && Next::describes(nest, 1) && Body::suits(c);
    return fits ? &Maker<Candidate>::make : nullptr;
  }

  template <class... Entries>
  Make find(List<Entries...> /*list*/) const {
    const Make found[] = {find(Entries())...};
    for (const Make make : found) {
      if (make != nullptr) return make;
    }
    return nullptr;
  }

  const Case& c;
  const Layouts& nest;
  Walk walk;
};

}  // namespace perf
