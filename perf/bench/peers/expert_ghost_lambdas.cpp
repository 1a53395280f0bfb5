// The expert's ghost cells on a GPU: a lambda for each axis, which sets both of its sides.

#include "peers/expert.hpp"
#include "peers/ghost_sides.hpp"
#include "peers/kokkos_loops.hpp"

namespace perf {

// These are outside the unnamed namespace, where nvcc could not launch them.

/// One channel of a dense array, as the cells [outer][extent][inner] round the axis that is set.
struct GhostAxis {
  Divider inner;
  Divider outer;
  int extent = 0;
  int low_from = 0, high_from = 0;  ///< What each side's lowest layer reads.
  U32 low_negated = 0, high_negated = 0;
  int cell_stride = 1;
  int channel_stride = 0;
  Divider adjacent_channels;  ///< Those that neighbouring threads take.
  int channels_per_thread = 1;
};

template <class Word, int Width, Reading How>
struct AxisLambda {
  KOKKOS_INLINE_FUNCTION void operator()(int flat) const {
    int first_channel = axis.adjacent_channels.divide(flat);
    const int inner = axis.inner.divide(flat);
    const int layer = flat % (2 * Width);
    flat /= 2 * Width;
    const int outer = axis.outer.divide(flat);
    first_channel += flat;

    const bool is_low = layer < Width;
    const int to = is_low ? layer : axis.extent - 2 * Width + layer;
    const int from = (is_low ? axis.low_from : axis.high_from) + step_of(How) * (layer % Width);
    const U32 negated = is_low ? axis.low_negated : axis.high_negated;
    const int line = (outer * axis.extent * axis.inner.divisor + inner) * axis.cell_stride;
    const int stride = axis.inner.divisor * axis.cell_stride;
    for (int k = 0; k < axis.channels_per_thread; ++k) {
      const int channel = first_channel + k;
      const int at = line + channel * axis.channel_stride;
      words[at + to * stride] = How == Reading::constant
                                    ? constant
                                    : words[at + from * stride] ^ sign_flip<Word>(negated, channel);
    }
  }

  Word* words;
  Word constant;
  GhostAxis axis;
};

namespace {

struct AxisSweep {
  GhostAxis axis;
  Reading reading;
  Index threads;
};

template <class Word, int Width, Reading How>
Work launch_sweep(const Device& device, const Case& c, const Handles& handles,
                  const AxisSweep& sweep) {
  Word* const words = static_cast<Word*>(handles.destination) + layout_of(c.array).offset;
  const AxisLambda<Word, Width, How> lambda{words, from_bytes<Word>(fill_element(c)), sweep.axis};
  return gpu_lambda(device, sweep.threads, lambda);
}

using Launch = Work (*)(const Device&, const Case&, const Handles&, const AxisSweep&);

template <class Word, int Width>
Launch launch_by_reading(Reading reading) {
  switch (reading) {
    case Reading::forwards:
      return &launch_sweep<Word, Width, Reading::forwards>;
    case Reading::backwards:
      return &launch_sweep<Word, Width, Reading::backwards>;
    case Reading::repeated:
      return &launch_sweep<Word, Width, Reading::repeated>;
    case Reading::constant:
      break;
  }
  return &launch_sweep<Word, Width, Reading::constant>;
}

constexpr Index widest = 4;

template <class Word>
Launch launch_for(Index width, Reading reading) {
  if (width == 1) return launch_by_reading<Word, 1>(reading);
  if (width == 2) return launch_by_reading<Word, 2>(reading);
  if (width == 3) return launch_by_reading<Word, 3>(reading);
  return launch_by_reading<Word, widest>(reading);
}

/// Empty unless the two sides of each axis are read alike, and the channels are the fastest axis or
/// the slowest.
std::vector<AxisSweep> sweeps_of(const Case& c, Walk walk) {
  const Layout whole = layout_of(c.array);
  const Boundary boundary = boundary_of(c);
  const bool has_channels = channel_axis(boundary) < whole.rank();
  const Index channels = has_channels ? whole.extents[channel_axis(boundary)] : 1;
  const Index channel_stride = has_channels ? whole.strides[channel_axis(boundary)] : whole.count();
  const Index cell_stride = channel_stride == 1 ? channels : 1;
  const Index cells = whole.count() / channels;
  if ((channel_stride != 1 && channel_stride != cells) || (walk == Walk::cells && !has_channels)) {
    return {};
  }

  std::vector<AxisSweep> sweeps;
  for (std::size_t number = 0; number < whole.rank(); ++number) {
    const Index extent = whole.extents[number];
    const std::optional<GhostLayers> low = layers_of(boundary[number], 0, extent, c.halo_width);
    const std::optional<GhostLayers> high = layers_of(boundary[number], 1, extent, c.halo_width);
    if (!low && !high) continue;
    if (!low || !high || low->reading != high->reading) return {};
    const Index inner = whole.strides[number] / cell_stride;
    GhostAxis axis;
    axis.inner = Divider(inner);
    axis.outer = Divider(cells / extent / inner);
    axis.extent = static_cast<int>(extent);
    axis.low_from = static_cast<int>(low->from);
    axis.high_from = static_cast<int>(high->from);
    axis.low_negated = low->negated;
    axis.high_negated = high->negated;
    axis.cell_stride = static_cast<int>(cell_stride);
    axis.channel_stride = static_cast<int>(channel_stride);
    axis.adjacent_channels = Divider(walk == Walk::cells ? 1 : cell_stride);
    axis.channels_per_thread = static_cast<int>(walk == Walk::cells ? channels : 1);
    const Index elements = whole.count() / extent * 2 * c.halo_width;
    sweeps.push_back({axis, low->reading, elements / axis.channels_per_thread});
  }
  return sweeps;
}

}  // namespace

Prepare expert_ghost_lambda(const Device& device, const Case& c, Walk walk) {
  if (c.operation == Operation::boundary_batch) {
    return [&device, &c, walk](const Handles& handles) {
      return fused_ghost_lambda(device, c, handles, walk == Walk::cells);
    };
  }
  if (!has_plain_ghosts(c) || c.halo_width > widest || c.array.allocated() > INT32_MAX / 2) {
    return nullptr;
  }
  const std::vector<AxisSweep> sweeps = sweeps_of(c, walk);
  if (sweeps.empty()) return nullptr;
  return [&device, &c, sweeps](const Handles& handles) {
    std::vector<Work> launches;
    for (const AxisSweep& sweep : sweeps) {
      const Launch launch_one = has_element<U32>(c) ? launch_for<U32>(c.halo_width, sweep.reading)
                                                    : launch_for<U64>(c.halo_width, sweep.reading);
      launches.push_back(launch_one(device, c, handles, sweep));
    }
    return in_turn(launches);
  };
}

}  // namespace perf
