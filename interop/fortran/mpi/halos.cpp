// The procedures of halos.f90.

#include "halos.hpp"

#include <algorithm>
#include <climits>
#include <cstring>
#include <new>
#include <string>

#include "interop/fortran/binding/options.hpp"
#include "interop/fortran/binding/sides.hpp"

namespace stridefill::fortran {
namespace {

/// The module's `sf_halo`. It owns nothing, so that Fortran may copy it and drop it.
struct PackedHalo {
  enum class Kind : std::int64_t { unmade, grid, lists, parts };

  Kind kind = Kind::unmade;
  Operand array;
  Widths widths;
  IndexList axes;
  const Lists* lists = nullptr;
  const Parts* parts = nullptr;
  int listed_axis = 0;
  Category rule = Category::absent;
  std::int64_t rule_words[1682];  ///< An `sf_side` or an `sf_boundary`.
};
static_assert(sizeof(PackedHalo) <= 1776 * sizeof(std::int64_t), "enlarge it in halos.f90");

int to_rank(const Argument& rank) {
  return static_cast<int>(std::clamp<std::int64_t>(to_integer("rank", rank), INT_MIN, INT_MAX));
}

/// Adds to lists or parts. If that fails, so will their `connect`, on every rank.
template <class Handle, class Add>
int add_to(const char* operation, Handle** handle, const Add& add) noexcept {
  return guarded(operation, [&] {
    auto& given = made(handle).given;
    try {
      add(given);
    } catch (const std::exception& error) {
      given.note_wrong(Error(error.what()));
      throw;
    }
  });
}

}  // namespace

IndexList to_axes(const Argument& dims) {
  if (!dims.is_present()) return {};
  const IndexList dimensions = to_integers("dims", dims);
  std::int64_t axes[max_rank] = {};
  for (int i = 0; i < static_cast<int>(dimensions.size()); ++i) {
    if (dimensions[i] < 0 || dimensions[i] > max_rank) {
      refuse("dims", "names dimension " + std::to_string(dimensions[i]) + ", which no array has");
    }
    axes[i] = dimensions[i] - 1;
  }
  return {axes, dimensions.size()};
}

Op to_op(const char* name, const Argument& op) {
  const std::int64_t number = to_integer(name, op);
  if (number < 0 || number > static_cast<int>(Op::max))
    refuse(name, "must be sf_op_sum, sf_op_min or sf_op_max");
  return static_cast<Op>(number);
}

void check_is_rule(const Argument& boundary) {
  if (!boundary.is_present() || is_rule(boundary)) return;
  refuse("boundary",
         "must be an sf_side or an sf_boundary; for a constant, pass sf_side_constant(value)");
}

Halo to_halo(const void* packed) {
  const auto& halo = *static_cast<const PackedHalo*>(packed);
  switch (halo.kind) {
    case PackedHalo::Kind::unmade:
      break;
    case PackedHalo::Kind::lists:
      return {halo.array.view(), halo.lists->connected, halo.listed_axis};
    case PackedHalo::Kind::parts:
      return halo.parts->connected;
    case PackedHalo::Kind::grid: {
      Boundary rules;
      const Argument rule{halo.rule, 0,  0, 0, const_cast<std::int64_t*>(halo.rule_words),
                          0,         {}, {}};
      if (rule.is_present()) take_rule(rule, halo.array, rules);
      return Halo(halo.array.view(), halo.widths.low, halo.widths.high, rules).axes(halo.axes);
    }
  }
  refuse("a halo", "has not been made, or comes from a call that failed; make it with sf_halo");
}

extern "C" {

STRIDEFILL_API int stridefill_fortran_grid_halo(void* result, const Argument& a,
                                                const Argument& widths, const Argument& boundary,
                                                const Argument& high, const Argument& channel_dim,
                                                const Argument& dims) {
  PackedHalo& halo = *new (result) PackedHalo;
  return guarded("halo", [&] {
    halo.array = to_operand("a", a);
    take_channel_dim(channel_dim, halo.array.array);
    halo.widths = to_widths(widths, high, halo.array.array);
    halo.axes = to_axes(dims);
    check_is_rule(boundary);
    halo.rule = boundary.category;
    if (boundary.is_present()) {
      std::memcpy(
          halo.rule_words, boundary.address,
          std::min(static_cast<std::size_t>(boundary.element_size), sizeof halo.rule_words));
    }
    halo.kind = PackedHalo::Kind::grid;
  });
}

STRIDEFILL_API int stridefill_fortran_lists_halo(void* result, const Lists* const* lists,
                                                 const Argument& a, const Argument& dim) {
  PackedHalo& halo = *new (result) PackedHalo;
  return guarded("halo", [&] {
    if (*lists == nullptr) refuse("lists", "are not connected; call sf_exchange_connect first");
    halo.lists = *lists;
    halo.array = to_operand("a", a);
    const std::int64_t dimension = to_integer("dim", dim, 1);
    if (dimension < 1 || dimension > halo.array.array.rank) {
      refuse("dim", "is " + std::to_string(dimension) + ", and a has rank " +
                        std::to_string(halo.array.array.rank));
    }
    halo.listed_axis = static_cast<int>(dimension - 1);
    halo.kind = PackedHalo::Kind::lists;
  });
}

STRIDEFILL_API int stridefill_fortran_parts_halo(void* result, const Parts* const* parts) {
  PackedHalo& halo = *new (result) PackedHalo;
  return guarded("halo", [&] {
    if (*parts == nullptr || (*parts)->connected.facts().connection == nullptr) {
      refuse("parts", "are not connected; call sf_exchange_connect first");
    }
    halo.parts = *parts;
    halo.kind = PackedHalo::Kind::parts;
  });
}

STRIDEFILL_API int stridefill_fortran_lists_add(Lists** lists, int is_sent, const Argument& rank,
                                                const Argument& indices) {
  return add_to(is_sent != 0 ? "lists_send" : "lists_receive", lists, [&](HaloLists& given) {
    const Operand numbers = to_operand("indices", indices);
    if (!numbers.type.is_integer()) refuse("indices", "must be integers");
    std::vector<std::int64_t> from_zero(
        static_cast<std::size_t>(length_on_host("indices", numbers)));
    for (std::size_t i = 0; i < from_zero.size(); ++i) {
      from_zero[i] = std::max(integer_at(numbers, static_cast<std::int64_t>(i)), INT64_MIN + 1) - 1;
    }
    is_sent != 0 ? given.send(to_rank(rank), from_zero) : given.receive(to_rank(rank), from_zero);
  });
}

/// `mark` is `negated` for a part that is sent, and `accumulating` for one that is received.
STRIDEFILL_API int stridefill_fortran_parts_add(Parts** parts, int is_sent, const Argument& rank,
                                                const Argument& key, const Argument& a,
                                                const Argument& mark) {
  return add_to(is_sent != 0 ? "parts_send" : "parts_receive", parts, [&](HaloParts& given) {
    const View<void> cells = to_operand("a", a).view();
    if (is_sent != 0) {
      given.send(to_rank(rank), to_integer("key", key),
                 to_flag("negated", mark) ? negated(cells) : cells);
    } else {
      given.receive(to_rank(rank), to_integer("key", key),
                    mark.is_present() ? accumulating(cells, to_op("accumulating", mark)) : cells);
    }
  });
}

STRIDEFILL_API void stridefill_fortran_lists_destroy(Lists** lists) {
  delete *lists;
  *lists = nullptr;
}

STRIDEFILL_API void stridefill_fortran_parts_destroy(Parts** parts) {
  delete *parts;
  *parts = nullptr;
}

}  // extern "C"
}  // namespace stridefill::fortran
