/// \file
/// What a grid of threads is told, on CUDA, HIP and OpenCL. `kernels/opencl/job.cl` mirrors it.
///
/// A job is a space of items, each one store wide. A thread decodes its number into a position
/// once, then walks one axis for several items, so that neighbouring threads stay on neighbouring
/// addresses and the divisions are shared. Indices have 32 bits and addresses 64.
#pragma once

#include <cstdint>

#include "core/plan/plan.hpp"

namespace stridefill::detail::grid {

/// Each operand's stride or address, in bytes.
struct Offsets {
  std::int64_t dst;
  std::int64_t selector;
  std::int64_t src;
};

/// Divides numbers below 2^31 with one multiplication.
struct Divisor {
  std::uint32_t value;
  std::uint32_t multiplier;
};

struct GridAxis {
  Offsets stride;
  Divisor threads;
};

/// The kind of item. With `lanes` 1 it is a word of `width` bytes within a run; otherwise a vector
/// of so many neighbouring elements, each with a selector of its own.
struct Shape {
  std::uint8_t width;
  std::uint8_t lanes;
};

/// The shapes that have kernels. The first `gpu_shapes` are at most 16 bytes wide.
inline constexpr Shape shapes[] = {{1, 1},  {2, 1},   {4, 1},  {8, 1},  {16, 1},  {4, 4},
                                   {8, 4},  {16, 16}, {16, 8}, {16, 4}, {16, 2},  {32, 1},
                                   {64, 1}, {32, 16}, {32, 8}, {32, 4}, {64, 16}, {64, 8}};
inline constexpr int gpu_shapes = 11;
/// From this width on, a word may hang over the end of its run, and is then stored in part.
inline constexpr int ragged_width = 16;
/// What a GPU's cache reads or writes at once.
inline constexpr int sector = 32;

struct Job {
  Offsets origin;
  Offsets walk;  ///< From one of a thread's items to the next.
  std::uint64_t index_limit;
  std::int64_t index_stride;

  std::uint32_t threads;
  std::uint32_t walk_extent;  ///< Items along the walked axis.
  std::uint32_t per_thread;   ///< The most that one thread takes.
  std::uint32_t column_step;  ///< How far a step of the walk moves along a run or row, in items.
  std::uint32_t length;       ///< Of a run in bytes, or of a row of lanes in elements.
  std::uint32_t lead_mask;    ///< Items start from the run's address with these bits cleared.
  Divisor period;

  std::uint8_t rank;
  std::uint8_t walk_axis;
  std::uint8_t block_shift;  ///< A thread's items lie 2 to this power apart.
  std::uint8_t has_columns;  ///< Whether axis 0 runs along the run or row.
  std::uint8_t shape;
  Action action;
  std::uint8_t selector_size;
  std::uint8_t inverted;
  std::uint8_t zero_unselected;
  std::uint8_t part;
  std::uint8_t phase_moves;     ///< Whether a thread's items need different parts of the pattern.
  std::int8_t diagonal_step;    ///< An identity's selector, from one lane to the next.
  std::uint16_t pattern_words;  ///< Of one pattern. An identity's diagonal follows its value.
  std::uint16_t buffers[3];     ///< In an OpenCL batch, the argument that holds each operand.
  std::uint8_t prefetches;  ///< Whether to ask first for a sector in which a run starts or ends.
  std::uint8_t unused[3];
};

/// A job with its axes and its unrolled values.
template <int Axes, int PatternWords>
struct PacketOf {
  Job job;
  GridAxis axes[Axes];
  std::uint32_t pattern[PatternWords];
};

/// Holds any job, within the 1,024 bytes of arguments that OpenCL guarantees.
using Packet = PacketOf<max_rank + 1, 2 * (max_element_size + ragged_width + 4) / 4>;
static_assert(sizeof(Job) == 120 && sizeof(Packet) + 3 * sizeof(void*) <= 1024);

/// One launch of a batch: where its parts lie in the table, in bytes.
struct Launch {
  std::uint64_t threads;
  std::uint64_t slots;  ///< A `Slot` for each job.
  std::uint64_t index;  ///< The job at every 2^`index_shift`th unit, and one more.
  std::uint32_t index_shift;
  std::uint32_t unit_shift;  ///< A job's threads are padded to units of 2 to this power.
};

struct Slot {
  std::uint32_t first_unit;
  std::uint32_t packet;  ///< In 8-byte words. There, the axes and patterns follow the job closely.
};

}  // namespace stridefill::detail::grid
