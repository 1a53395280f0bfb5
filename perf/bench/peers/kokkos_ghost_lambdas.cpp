// The lambdas for ghost cells: one for each axis, and one that is fused over a batch of blocks.

#include "peers/kokkos_loops.hpp"

namespace perf {

// These are outside the unnamed namespace, where nvcc could not launch them.

/// Where one side's ghosts lie and what they read, as distances from the cell at index `layer`.
struct GhostSide {
  Index to = 0;
  Index from = 0;  ///< For layer 0.
  Index from_per_layer = 0;
  int first_negated = 0;  ///< The channels from this one up to `end_negated` change their sign.
  int end_negated = 0;
  bool is_constant = false;
};

/// Both sides of one axis. Layers count the low ghosts, and then the high ones.
template <class T>
struct GhostBody {
  KOKKOS_INLINE_FUNCTION void operator()(Index at, Index layer, Index channel) const {
    const GhostSide side = layer < width ? low : high;
    T value = side.is_constant ? constant : cells[at + side.from + layer * side.from_per_layer];
    if constexpr (std::is_integral_v<T>) {
      constexpr auto sign = static_cast<T>(T{1} << (8 * sizeof(T) - 1));
      if (channel >= side.first_negated && channel < side.end_negated) value ^= sign;
    }
    cells[at + side.to] = value;
  }
  T* cells;
  T constant;
  Index width;
  GhostSide low, high;
};

/// What one index of one axis of one block reads.
struct FoldedIndex {
  std::int16_t from;
  std::uint16_t negated_channels;  ///< A bit for each.
};

struct CubeCell {
  std::uint8_t index[4];  ///< Of the three axes; the fourth makes it one load.
};

/// An iteration for each ghost cell of each block, and unless `ByCells` for each of its channels.
template <bool ByCells>
struct FusedGhosts {
  KOKKOS_INLINE_FUNCTION void operator()(int flat) const {
    const CubeCell ghost = ghosts[ghost_count.divide(flat)];
    const int first_channel = ByCells ? 0 : channels.divide(flat);
    const int end_channel = ByCells ? channels.divisor : first_channel + 1;
    int to = 0;
    int from = 0;
    std::uint64_t negated = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const FoldedIndex fold = folds[(flat * 3 + axis) * extent + ghost.index[axis]];
      to = to * extent + ghost.index[axis];
      from = from * extent + fold.from;
      negated ^= fold.negated_channels;
    }
    for (int channel = first_channel; channel < end_channel; ++channel) {
      std::uint64_t* const cube =
          cells + Index{flat * channels.divisor + channel} * extent * extent * extent;
      cube[to] = cube[from] ^ (negated >> channel << 63);
    }
  }
  std::uint64_t* cells;
  const CubeCell* ghosts;
  const FoldedIndex* folds;  ///< By block, axis and index.
  Divider ghost_count;
  Divider channels;
  int extent;
};

namespace {

GhostSide ghost_side(const SideRule& rule, Index first_layer, Index extent, Index width,
                     Index stride) {
  const Index first_ghost = first_layer == 0 ? 0 : extent - width;
  const Index first_read = copied_index(rule.rule, first_ghost, extent, width);
  const Index step =
      width > 1 ? copied_index(rule.rule, first_ghost + 1, extent, width) - first_read : 0;
  GhostSide side;
  side.to = (first_ghost - first_layer) * stride;
  side.from = (first_read - step * first_layer) * stride;
  side.from_per_layer = (step - 1) * stride;
  side.is_constant = rule.rule == Rule::constant;
  if (rule.negates) {
    side.first_negated = static_cast<int>(rule.negated_channel);
    side.end_negated = rule.negated_channel < 0 ? INT32_MAX : side.first_negated + 1;
  }
  return side;
}

/// The destination, the layer and the channel, over the layers that are not skipped.
Layouts ghost_operands(const Case& c, std::size_t axis) {
  const auto& [low, high] = c.boundary[axis].sides;
  const Layout whole = layout_of(c.array);
  std::vector<std::size_t> channels;
  if (low.negated_channel >= 0 || high.negated_channel >= 0) {
    channels.push_back(channel_axis(c.boundary));
  }
  Layouts operands = {whole, packed(whole.extents, {axis}), packed(whole.extents, channels)};
  const Index first = low.rule == Rule::skip ? c.halo_width : 0;
  const Index end = high.rule == Rule::skip ? c.halo_width : 2 * c.halo_width;
  for (Layout& operand : operands) operand = operand.slice(axis, first, end - first);
  return operands;
}

template <class T>
Work ghost_loops(const Device& device, const Case& c, const Handles& handles) {
  const Layout whole = layout_of(c.array);
  const Index width = c.halo_width;
  std::vector<Work> launches;
  for (std::size_t axis = 0; axis < whole.rank(); ++axis) {
    const Layouts operands = ghost_operands(c, axis);
    if (operands[0].count() == 0) continue;
    const auto side = [&](std::size_t end) {
      return ghost_side(c.boundary[axis].sides[end], end == 0 ? 0 : width, whole.extents[axis],
                        width, whole.strides[axis]);
    };
    const GhostBody<T> body{static_cast<T*>(handles.destination), from_bytes<T>(fill_element(c)),
                            width, side(0), side(1)};
    launches.push_back(loop_over(device, operands, body));
  }
  return in_turn(launches);
}

std::vector<CubeCell> ghosts_of_cube(Index extent, Index width) {
  std::vector<CubeCell> ghosts;
  for (Index flat = 0; flat < extent * extent * extent; ++flat) {
    const Index index[] = {flat / extent / extent, flat / extent % extent, flat % extent};
    CubeCell cell{};
    bool is_ghost = false;
    for (int axis = 0; axis < 3; ++axis) {
      cell.index[axis] = static_cast<std::uint8_t>(index[axis]);
      is_ghost = is_ghost || index[axis] < width || index[axis] >= extent - width;
    }
    if (is_ghost) ghosts.push_back(cell);
  }
  return ghosts;
}

FoldedIndex fold_of(const AxisRules& rules, Index index, Index extent, Index width) {
  if (index >= width && index < extent - width) return {static_cast<std::int16_t>(index), 0};
  const SideRule& side = rules.sides[index < width ? 0 : 1];
  unsigned negated = 0;
  for (unsigned channel = 0; channel < 16; ++channel) {
    if (side.negates_channel(channel)) negated |= 1U << channel;
  }
  return {static_cast<std::int16_t>(copied_index(side.rule, index, extent, width)),
          static_cast<std::uint16_t>(negated)};
}

template <class T>
stridefill::Buffer<T> uploaded(const Device& device, const std::vector<T>& table) {
  stridefill::Buffer<T> buffer(device.queue, {table.size()});
  buffer.upload(table);
  return buffer;
}

template <class T>
const T* data_of(const stridefill::Buffer<T>& buffer) {
  return static_cast<const T*>(buffer.view().descriptor().memory.handle);
}

template <bool ByCells>
Work launch_fused(const Device& device, const Case& c, const Handles& handles,
                  const stridefill::Buffer<CubeCell>& ghosts,
                  const stridefill::Buffer<FoldedIndex>& folds) {
  const Indices extents = layout_of(c.array).extents;
  const auto ghost_count = static_cast<Index>(ghosts.size());
  const FusedGhosts<ByCells> functor{static_cast<std::uint64_t*>(handles.destination),
                                     data_of(ghosts),
                                     data_of(folds),
                                     Divider(ghost_count),
                                     Divider(extents[1]),
                                     static_cast<int>(extents[2])};
  return gpu_lambda(device, extents[0] * (ByCells ? 1 : extents[1]) * ghost_count, functor);
}

}  // namespace

Work ghost_lambdas(const Device& device, const Case& c, const Handles& handles) {
  Work work;
  with_element(c.array.element_size(),
               [&](auto element) { work = ghost_loops<decltype(element)>(device, c, handles); });
  return work;
}

Work fused_ghost_lambda(const Device& device, const Case& c, const Handles& handles,
                        bool by_cells) {
  const Indices extents = layout_of(c.array).extents;
  const Index blocks = extents[0];
  const Index extent = extents[2];
  std::vector<FoldedIndex> table;
  for (Index block = 0; block < blocks; ++block) {
    for (const AxisRules& rules : rotated(c.boundary, block)) {
      if (!rules.has_ghosts) continue;
      for (Index i = 0; i < extent; ++i) table.push_back(fold_of(rules, i, extent, c.halo_width));
    }
  }
  const auto folds = uploaded(device, table);
  const auto ghosts = uploaded(device, ghosts_of_cube(extent, c.halo_width));
  const Work launch = by_cells ? launch_fused<true>(device, c, handles, ghosts, folds)
                               : launch_fused<false>(device, c, handles, ghosts, folds);
  return {[launch, tables = std::make_pair(folds, ghosts)] { launch.call(); }};
}

}  // namespace perf
