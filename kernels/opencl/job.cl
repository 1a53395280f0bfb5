// What a grid of work-items is told. This mirrors kernels/grid/job.hpp, which explains each field.
//
// The host defines:
//   ON_CPU    1 if work-items run one after the other, each taking a long stretch.
//   WARP      how many work-items store together.
//   HAS_PTX   1 if the compiler takes NVIDIA's inline assembly.
//   BUFFERS   for a batch, the number of buffer arguments; otherwise ACTION, WIDTH and LANES.
// The kernels take those three as arguments. They are constants wherever a program allows, and
// inlining then removes the rest.

#define INLINE static inline __attribute__((always_inline))

#ifdef BUFFERS
#define TABLE global const
#else
#define TABLE \
 private      \
  const
#endif

enum { FILL, MASKED_FILL, MASKED_COPY, IDENTITY, INDEXED, COUNT_SKIPPED };
enum { FULL, UPPER, LOWER };
#define RAGGED_WIDTH 16
#define SECTOR 32

typedef struct {
  long dst, selector, src;
} Offsets;

typedef struct {
  uint value, multiplier;
} Divisor;

typedef struct {
  Offsets stride;
  Divisor threads;
} GridAxis;

typedef struct {
  Offsets origin, walk;
  ulong index_limit;
  long index_stride;
  uint threads, walk_extent, per_thread, column_step, length, lead_mask;
  Divisor period;
  uchar rank, walk_axis, block_shift, has_columns, shape, action, selector_size, inverted;
  uchar zero_unselected, part, phase_moves;
  char diagonal_step;
  ushort pattern_words, buffers[3];
  uchar prefetches, unused[3];
} Job;

typedef struct {
  Job job;
  GridAxis axes[9];
  uint pattern[138];
} Packet;

typedef struct {
  ulong threads, slots, index;
  uint index_shift, unit_shift;
} Launch;

typedef struct {
  uint first_unit, packet;
} Slot;
