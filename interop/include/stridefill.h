/** \file
 * The C interface (C99). Each function does what the C++ function of its name does, by the same
 * rules on conversion and overlap.
 *
 * A function that can fail returns a status and leaves a message for `stridefill_last_error`.
 * A wrong call writes nothing. No exception crosses this interface.
 *
 * Each struct begins with its own size, and zero is the default of every other field. Set
 * `struct_size` to `sizeof` the struct, or use the macros. A struct of another size is refused, so
 * a binding that declares the structs itself learns when they have changed. The constants never
 * change their numbers.
 */
#ifndef STRIDEFILL_H
#define STRIDEFILL_H

/* NOLINTBEGIN: this is C, which the checks for C++ would reword. */
#include <stddef.h>
#include <stdint.h>

/** Marks a function that the library exports. */
#define STRIDEFILL_API __attribute__((visibility("default")))
/** The most axes that an array has. */
#define STRIDEFILL_MAX_RANK 8

#ifdef __cplusplus
extern "C" {
#endif

/** What a function that can fail returns. */
typedef enum stridefill_status {
  STRIDEFILL_SUCCESS = 0,                /**< The call was made. */
  STRIDEFILL_ERROR_INVALID_ARGUMENT = 1, /**< The call is wrong. Nothing was written. */
  STRIDEFILL_ERROR_UNAVAILABLE = 2,      /**< The backend is not built, installed or running. */
  STRIDEFILL_ERROR_OUT_OF_MEMORY = 3,    /**< An allocation failed. */
  STRIDEFILL_ERROR_DEVICE = 4            /**< The driver refused, or an index was out of range. */
} stridefill_status;

/** Element types. 0 is none, so that a forgotten type is refused. */
enum {
  STRIDEFILL_OPAQUE = 1, /**< `element_size` bytes, which take only an opaque value of that size. */
  STRIDEFILL_BOOL = 2,   /**< `_Bool`. */
  STRIDEFILL_I8 = 3,     /**< `int8_t`. */
  STRIDEFILL_I16 = 4,    /**< `int16_t`. */
  STRIDEFILL_I32 = 5,    /**< `int32_t`. */
  STRIDEFILL_I64 = 6,    /**< `int64_t`. */
  STRIDEFILL_U8 = 7,     /**< `uint8_t`. */
  STRIDEFILL_U16 = 8,    /**< `uint16_t`. */
  STRIDEFILL_U32 = 9,    /**< `uint32_t`. */
  STRIDEFILL_U64 = 10,   /**< `uint64_t`. */
  STRIDEFILL_F16 = 11,   /**< IEEE 754 binary16. */
  STRIDEFILL_BF16 = 12,  /**< The upper half of a `float`. */
  STRIDEFILL_F32 = 13,   /**< `float`. */
  STRIDEFILL_F64 = 14,   /**< `double`. */
  STRIDEFILL_LONG_DOUBLE = 15,         /**< `long double`. */
  STRIDEFILL_COMPLEX_F32 = 16,         /**< `float _Complex`. */
  STRIDEFILL_COMPLEX_F64 = 17,         /**< `double _Complex`. */
  STRIDEFILL_COMPLEX_LONG_DOUBLE = 18, /**< `long double _Complex`. */
  STRIDEFILL_F8_E4M3 = 19,             /**< 8 bits, 4 of them the exponent; no infinity (e4m3fn). */
  STRIDEFILL_F8_E5M2 = 20              /**< 8 bits, 5 of them the exponent. */
};

/** What an array's `data` is. */
enum {
  STRIDEFILL_MEMORY_HOST = 0,   /**< A pointer for CPU threads. */
  STRIDEFILL_MEMORY_DEVICE = 1, /**< A CUDA, HIP or SYCL device pointer. */
  STRIDEFILL_MEMORY_SHARED = 2, /**< A pointer for both: managed or pinned memory. */
  STRIDEFILL_MEMORY_OPENCL = 3  /**< A `cl_mem`. */
};

/** How an array's `strides` are read. They may be negative. */
enum {
  STRIDEFILL_STRIDES_NONE = 0,     /**< They are left 0, and the array is dense and row-major. */
  STRIDEFILL_STRIDES_ELEMENTS = 1, /**< In elements. */
  STRIDEFILL_STRIDES_BYTES = 2     /**< In bytes, as an image's pitch is given. */
};

/** What `stridefill_masked_copy` does where the mask does not select. */
enum {
  STRIDEFILL_UNSELECTED_KEEP = 0, /**< Nothing is written there. */
  STRIDEFILL_UNSELECTED_ZERO = 1  /**< Every byte there becomes 0. */
};

/** Which elements `stridefill_set_identity` writes. The diagonal is always among them. */
enum {
  STRIDEFILL_PART_FULL = 0,  /**< All. */
  STRIDEFILL_PART_UPPER = 1, /**< The diagonal and what is above it. */
  STRIDEFILL_PART_LOWER = 2  /**< The diagonal and what is below it. */
};

/** The order of an array's elements in a packed buffer, whatever the array's own layout. */
enum {
  STRIDEFILL_ORDER_ROW_MAJOR = 0,   /**< The last index runs fastest. */
  STRIDEFILL_ORDER_COLUMN_MAJOR = 1 /**< The first index runs fastest. */
};

/** The rules for ghost cells. Each comment shows the two low ghosts of the interior `a b c d`. */
enum {
  STRIDEFILL_SIDE_SKIP = 0,      /**< They are not written. */
  STRIDEFILL_SIDE_CONSTANT = 1,  /**< `v v`, for the side's `value`. */
  STRIDEFILL_SIDE_NEAREST = 2,   /**< `a a`. */
  STRIDEFILL_SIDE_MIRROR = 3,    /**< `b a`, or `c b` on an axis on nodes. */
  STRIDEFILL_SIDE_REFLECT = 4,   /**< `c b`. */
  STRIDEFILL_SIDE_PERIODIC = 5,  /**< `c d`, or `b c` on an axis on nodes. */
  STRIDEFILL_SIDE_DIRICHLET = 6, /**< `2 * v - x`, where `x` is the mirror's ghost. */
  STRIDEFILL_SIDE_NEUMANN =
      7 /**< `x + (n * cell_size) * v`, where the ghost's `x` is `n` cells away. */
};

/** How an accumulating destination, or `stridefill_reduce_halo`, combines two numbers. */
enum {
  STRIDEFILL_OP_SUM = 0, /**< Their sum. That of integers wraps round. */
  STRIDEFILL_OP_MIN = 1, /**< The lesser. A NaN wins, and -0 is below +0. */
  STRIDEFILL_OP_MAX = 2  /**< The greater, likewise. */
};

/** A strided array. It owns nothing. */
typedef struct stridefill_array {
  size_t struct_size;                   /**< `sizeof(stridefill_array)`. */
  void* data;                           /**< A pointer or a `cl_mem`, as `memory` says. */
  int64_t byte_offset;                  /**< From `data` to element (0, ..., 0). */
  size_t element_size;                  /**< For STRIDEFILL_OPAQUE only. */
  int32_t type;                         /**< An element type, such as STRIDEFILL_F64. */
  int32_t memory;                       /**< A STRIDEFILL_MEMORY_ constant. */
  int32_t rank;                         /**< The number of axes, from 0 to 8. */
  int32_t stride_unit;                  /**< A STRIDEFILL_STRIDES_ constant. */
  int64_t extents[STRIDEFILL_MAX_RANK]; /**< The length of each axis. */
  int64_t strides[STRIDEFILL_MAX_RANK]; /**< The step from one index of each axis to the next. */
  int32_t has_channels; /**< Whether `channel_axis` holds the channels of a pixel. */
  int32_t channel_axis; /**< See `has_channels`. */
  int32_t inverted;     /**< Whether a mask selects where it is zero. */
  int32_t has_along; /**< Whether axis `i` of this operand is axis `along[i]` of the destination. */
  int32_t along[STRIDEFILL_MAX_RANK]; /**< See `has_along`. */
  int32_t negated;   /**< Whether a floating or complex source has its sign flipped. */
  int32_t skipping;  /**< Whether an index list's indices that are out of range are skipped. */
  int32_t exclusive; /**< Whether a masked call may rewrite its unselected elements, unchanged. */
  int32_t converted; /**< Whether a source is converted to the destination's floating type. */
  int32_t accumulating;  /**< Whether a destination becomes `op` of itself and the source. */
  int32_t op;            /**< See `accumulating`: a STRIDEFILL_OP_ constant. */
  int32_t read_only;     /**< Whether the array is refused as a destination. */
  int32_t has_device;    /**< Whether `device` is known. */
  int32_t device;        /**< The GPU that holds device memory. Queues on others refuse it. */
  int32_t counting_from; /**< The index, in an index list, that names an axis's first element. */
} stridefill_array;

/** What is to be written, in host memory. It is converted to the element's type, or refused. */
typedef struct stridefill_value {
  size_t struct_size;  /**< `sizeof(stridefill_value)`. */
  const void* data;    /**< The scalar or scalars. They are read during the call. */
  size_t element_size; /**< For STRIDEFILL_OPAQUE only. */
  size_t channels;     /**< 0 for one scalar, else `data` holds one scalar for each channel. */
  int32_t type;        /**< The type of the scalars at `data`. */
  int32_t saturate;    /**< Whether to round and saturate what an integer element cannot hold. */
} stridefill_value;

/** The options of `stridefill_set_identity`. */
typedef struct stridefill_identity {
  size_t struct_size;                   /**< `sizeof(stridefill_identity)`. */
  const stridefill_value* diagonal;     /**< 1 if null. */
  const stridefill_value* off_diagonal; /**< 0 if null. */
  int64_t offset;                       /**< The diagonal is at (i, i + offset). */
  int32_t part;                         /**< A STRIDEFILL_PART_ constant. */
  int32_t has_axes;    /**< If not, the matrix is in the last two axes that are not channels. */
  int32_t row_axis;    /**< See `has_axes`. */
  int32_t column_axis; /**< See `has_axes`. */
} stridefill_identity;

/** The rule for the ghost cells on one side of one axis. A rule that copies floating or complex
 * elements can change their sign: in every channel, or in those listed. Likewise a rule can keep
 * them outward: a ghost is then +0 where it would be at least 0 on a low side, or at most 0 on a
 * high one. */
typedef struct stridefill_side {
  size_t struct_size;            /**< `sizeof(stridefill_side)`. */
  const stridefill_value* value; /**< The `v` of a rule that has one. */
  const stridefill_array* array; /**< In place of `value`: it broadcasts over the side's ghosts, and
                                    is read at each run. */
  const int32_t* negated_channels; /**< The channels that change sign, or null. */
  size_t negated_count;            /**< How many `negated_channels` lists. */
  const int32_t* outward_channels; /**< The channels that are kept outward, or null. */
  size_t outward_count;            /**< How many `outward_channels` lists. */
  double cell_size;                /**< For STRIDEFILL_SIDE_NEUMANN only. 0 stands for 1. */
  int32_t kind;                    /**< A STRIDEFILL_SIDE_ constant. */
  int32_t negating;                /**< Whether every channel changes sign. */
  int32_t outward;                 /**< Whether every channel is kept outward. */
  int32_t plus; /**< Whether a nearest, mirror or reflect rule adds `v` to what it copies. */
} stridefill_side;

/** A rule for each side of each axis. Axes are numbered with the channel axis left out. */
typedef struct stridefill_boundary {
  size_t struct_size;         /**< `sizeof(stridefill_boundary)`. */
  const stridefill_side* all; /**< The rule of each side that is null below. Null skips them. */
  const stridefill_side* low[STRIDEFILL_MAX_RANK];  /**< The rules before each axis's interior. */
  const stridefill_side* high[STRIDEFILL_MAX_RANK]; /**< The rules after it. */
  int32_t on_nodes[STRIDEFILL_MAX_RANK]; /**< Whether an axis's end points lie on the boundary. */
  int32_t without_corners; /**< Whether to leave cells that are ghosts on two or more axes. */
} stridefill_boundary;

/** In C, makes a `stridefill_array` from designated fields. */
#define STRIDEFILL_ARRAY(...) \
  ((stridefill_array){.struct_size = sizeof(stridefill_array), __VA_ARGS__})
/** Likewise a `stridefill_value`. */
#define STRIDEFILL_VALUE(...) \
  ((stridefill_value){.struct_size = sizeof(stridefill_value), __VA_ARGS__})
/** Likewise a `stridefill_identity`. */
#define STRIDEFILL_IDENTITY(...) \
  ((stridefill_identity){.struct_size = sizeof(stridefill_identity), __VA_ARGS__})
/** Likewise a `stridefill_side`. */
#define STRIDEFILL_SIDE(...) \
  ((stridefill_side){.struct_size = sizeof(stridefill_side), __VA_ARGS__})
/** Likewise a `stridefill_boundary`. */
#define STRIDEFILL_BOUNDARY(...) \
  ((stridefill_boundary){.struct_size = sizeof(stridefill_boundary), __VA_ARGS__})
/** In C, a pointer to a value of one `double`. It lasts to the end of the block. */
#define STRIDEFILL_REAL(x) (&STRIDEFILL_VALUE(.type = STRIDEFILL_F64, .data = &(double){x}))
/** Likewise of one `int64_t`. */
#define STRIDEFILL_INTEGER(x) (&STRIDEFILL_VALUE(.type = STRIDEFILL_I64, .data = &(int64_t){x}))

/** Where operations run, in the order of their calls. */
typedef struct stridefill_queue stridefill_queue;
/** Memory on a queue's device. */
typedef struct stridefill_buffer stridefill_buffer;
/** Calls that are recorded once and run many times. */
typedef struct stridefill_batch stridefill_batch;

/** The version of the linked library, as "major.minor.patch". */
STRIDEFILL_API const char* stridefill_version(void);

/** Points `*text` at a report to paste into a bug: the version, backends, devices, Kokkos's
 * configuration and each policy. The text lasts until this thread's next report. */
STRIDEFILL_API stridefill_status stridefill_environment_report(const char** text);

/** The message of this thread's latest failure, or "". It lasts until the thread's next one. */
STRIDEFILL_API const char* stridefill_last_error(void);

/** Starts Kokkos, if the build has it and nobody has. The "host" and "opencl" backends do not need
 * this. Calls nest. */
STRIDEFILL_API stridefill_status stridefill_initialize(void);
/** Undoes one `stridefill_initialize`. The last stops what the first started, for good. */
STRIDEFILL_API stridefill_status stridefill_finalize(void);

/** \name Queues
 * A function that makes a handle sets it to null when it fails, and one that destroys a handle
 * accepts null.
 * @{ */

/** A queue on "cuda", "hip", "sycl", "opencl", "openmp", "threads", "serial" or "host"; null is the
 * default one. */
STRIDEFILL_API stridefill_status stridefill_queue_create(const char* backend,
                                                         stridefill_queue** queue);
/** A queue on your `cudaStream_t` or `hipStream_t`, which must outlive it. On SYCL, `stream` points
 * at an in-order `sycl::queue`, which is copied. */
STRIDEFILL_API stridefill_status stridefill_queue_from_stream(void* stream,
                                                              stridefill_queue** queue);
/** A queue on your `cl_command_queue`, which it retains. */
STRIDEFILL_API stridefill_status stridefill_queue_from_opencl(void* command_queue,
                                                              stridefill_queue** queue);
/** Waits for all the work on the queue, and reports an index out of range that a device has met. */
STRIDEFILL_API stridefill_status stridefill_queue_fence(const stridefill_queue* queue);
/** Frees a queue or a dry run. */
STRIDEFILL_API void stridefill_queue_destroy(stridefill_queue* queue);

/** A queue whose operations are validated and planned as on `queue`, but write nothing. One thread
 * uses it at a time. It makes no batch, buffer, upload or download. */
STRIDEFILL_API stridefill_status stridefill_dry_run_create(const stridefill_queue* queue,
                                                           stridefill_queue** dry_run);
/** The plan of its latest operation, for people to read. The text lasts until the next one. */
STRIDEFILL_API stridefill_status stridefill_dry_run_text(const stridefill_queue* dry_run,
                                                         const char** text);

/** @} */
/** \name Describing arrays
 * Each function changes the struct, and touches no element. It leaves the strides in bytes. When it
 * fails, the struct stays as it was.
 * @{ */

/** Keeps the indices `begin`, `begin + step`, ... before `end` of one axis. */
STRIDEFILL_API stridefill_status stridefill_array_slice(stridefill_array* array, int32_t axis,
                                                        int64_t begin, int64_t end, int64_t step);
/** Gives the same elements, in row-major order, `rank` other extents. One may be -1, for whatever
 * is left. Fails if strides cannot express the result. */
STRIDEFILL_API stridefill_status stridefill_array_reshape(stridefill_array* array, size_t rank,
                                                          const int64_t* extents);
/** Keeps the elements (i, i + offset) of two axes, and makes them the last axis. */
STRIDEFILL_API stridefill_status stridefill_array_diagonal(stridefill_array* array,
                                                           int32_t row_axis, int32_t column_axis,
                                                           int64_t offset);

/** Describes the `DLTensor` or `DLManagedTensor` at `tensor` in `array`, whose `struct_size` must
 * be set. It sets `device` too. Unavailable if the library was built without DLPack's header. */
STRIDEFILL_API stridefill_status stridefill_array_from_dlpack(const void* tensor,
                                                              stridefill_array* array);
/** The same for a `DLManagedTensorVersioned`. A tensor flagged read-only sets `read_only`. */
STRIDEFILL_API stridefill_status stridefill_array_from_dlpack_versioned(const void* tensor,
                                                                        stridefill_array* array);

/** @} */
/** \name Operations
 * Each is ordered on its queue, and may return before the work is done. A source has the
 * destination's element type, unless it is `converted`. A mask or source must not overlap the
 * destination, unless it is the very same array.
 * @{ */

/** Writes `value` into every element of `dst`. */
STRIDEFILL_API stridefill_status stridefill_fill(stridefill_queue* queue,
                                                 const stridefill_array* dst,
                                                 const stridefill_value* value);
/** Writes `value` where `mask`, of bool or integers, is not zero. Its extents of 1 broadcast. */
STRIDEFILL_API stridefill_status stridefill_masked_fill(stridefill_queue* queue,
                                                        const stridefill_array* dst,
                                                        const stridefill_array* mask,
                                                        const stridefill_value* value);
/** Copies `src` where `mask` is not zero. `unselected` is a STRIDEFILL_UNSELECTED_ constant. */
STRIDEFILL_API stridefill_status stridefill_masked_copy(stridefill_queue* queue,
                                                        const stridefill_array* dst,
                                                        const stridefill_array* mask,
                                                        const stridefill_array* src,
                                                        int32_t unselected);
/** Writes one value on the diagonal of each matrix and another off it. `identity` may be null. */
STRIDEFILL_API stridefill_status stridefill_set_identity(stridefill_queue* queue,
                                                         const stridefill_array* dst,
                                                         const stridefill_identity* identity);
/** Writes `value` into the ghost cells. `low` and `high` hold `count` widths each, one for each
 * axis, with or without the channel axis. A null `high` repeats `low`. */
STRIDEFILL_API stridefill_status stridefill_fill_halo(stridefill_queue* queue,
                                                      const stridefill_array* dst, size_t count,
                                                      const int64_t* low, const int64_t* high,
                                                      const stridefill_value* value);
/** Sets those ghost cells by the rules of `boundary`, corners included. */
STRIDEFILL_API stridefill_status stridefill_fill_halo_boundary(stridefill_queue* queue,
                                                               const stridefill_array* dst,
                                                               size_t count, const int64_t* low,
                                                               const int64_t* high,
                                                               const stridefill_boundary* boundary);
/** Combines the ghost cells of `dst` into the cells that `stridefill_fill_halo_boundary` would copy
 * into them. `op` is a STRIDEFILL_OP_ constant. */
STRIDEFILL_API stridefill_status stridefill_reduce_halo(stridefill_queue* queue,
                                                        const stridefill_array* dst, size_t count,
                                                        const int64_t* low, const int64_t* high,
                                                        const stridefill_boundary* boundary,
                                                        int32_t op);
/** Fills `dst(indices(i), ...)` for every `i`. An index out of range is an error, which a device
 * reports at a later fence or indexed call. It is skipped instead if the list sets `skipping`, or
 * if `skipped` is not null: that is a rank-0 integer array for the number of such indices. */
STRIDEFILL_API stridefill_status stridefill_fill_indexed(stridefill_queue* queue,
                                                         const stridefill_array* dst,
                                                         const stridefill_array* indices,
                                                         const stridefill_value* value,
                                                         const stridefill_array* skipped);
/** Copies `src` into `dst`, between any two layouts. The source's extents of 1 broadcast. */
STRIDEFILL_API stridefill_status stridefill_copy(stridefill_queue* queue,
                                                 const stridefill_array* dst,
                                                 const stridefill_array* src);
/** Copies `src` into `buffer`, which has rank 1 and as many elements. `order` is a
 * STRIDEFILL_ORDER_ constant. */
STRIDEFILL_API stridefill_status stridefill_pack(stridefill_queue* queue,
                                                 const stridefill_array* buffer,
                                                 const stridefill_array* src, int32_t order);
/** The reverse of `stridefill_pack`. */
STRIDEFILL_API stridefill_status stridefill_unpack(stridefill_queue* queue,
                                                   const stridefill_array* dst,
                                                   const stridefill_array* buffer, int32_t order);
/** `dst(i, ...) = src(indices(i), ...)`. `skipped` is as in `stridefill_fill_indexed`. */
STRIDEFILL_API stridefill_status stridefill_gather(stridefill_queue* queue,
                                                   const stridefill_array* dst,
                                                   const stridefill_array* src,
                                                   const stridefill_array* indices,
                                                   const stridefill_array* skipped);
/** `dst(indices(i), ...) = src(i, ...)`. `skipped` is as in `stridefill_fill_indexed`. */
STRIDEFILL_API stridefill_status stridefill_scatter(stridefill_queue* queue,
                                                    const stridefill_array* dst,
                                                    const stridefill_array* indices,
                                                    const stridefill_array* src,
                                                    const stridefill_array* skipped);
/** Copies `src`, on the host, into `dst`, on the queue's device, in any two layouts, and waits. */
STRIDEFILL_API stridefill_status stridefill_upload(stridefill_queue* queue,
                                                   const stridefill_array* dst,
                                                   const stridefill_array* src);
/** Copies `src`, on the queue's device, into `dst`, on the host, likewise. */
STRIDEFILL_API stridefill_status stridefill_download(stridefill_queue* queue,
                                                     const stridefill_array* dst,
                                                     const stridefill_array* src);

/** @} */
/** \name Batches
 * Entries count from 0 in the order recorded. Their arrays must outlive the batch's work; the
 * structs that describe them need not. A wrong call fails at once, and is not recorded.
 * @{ */

/** An empty batch that runs on `queue`. */
STRIDEFILL_API stridefill_status stridefill_batch_create(const stridefill_queue* queue,
                                                         stridefill_batch** batch);
/** Records `stridefill_fill`. */
STRIDEFILL_API stridefill_status stridefill_batch_fill(stridefill_batch* batch,
                                                       const stridefill_array* dst,
                                                       const stridefill_value* value);
/** Records `stridefill_masked_fill`. */
STRIDEFILL_API stridefill_status stridefill_batch_masked_fill(stridefill_batch* batch,
                                                              const stridefill_array* dst,
                                                              const stridefill_array* mask,
                                                              const stridefill_value* value);
/** Records `stridefill_masked_copy`. */
STRIDEFILL_API stridefill_status stridefill_batch_masked_copy(stridefill_batch* batch,
                                                              const stridefill_array* dst,
                                                              const stridefill_array* mask,
                                                              const stridefill_array* src,
                                                              int32_t unselected);
/** Records `stridefill_set_identity`. */
STRIDEFILL_API stridefill_status stridefill_batch_set_identity(stridefill_batch* batch,
                                                               const stridefill_array* dst,
                                                               const stridefill_identity* identity);
/** Records `stridefill_fill_halo`. */
STRIDEFILL_API stridefill_status stridefill_batch_fill_halo(stridefill_batch* batch,
                                                            const stridefill_array* dst,
                                                            size_t count, const int64_t* low,
                                                            const int64_t* high,
                                                            const stridefill_value* value);
/** Records `stridefill_fill_halo_boundary`. */
STRIDEFILL_API stridefill_status stridefill_batch_fill_halo_boundary(
    stridefill_batch* batch, const stridefill_array* dst, size_t count, const int64_t* low,
    const int64_t* high, const stridefill_boundary* boundary);
/** Records `stridefill_reduce_halo`. */
STRIDEFILL_API stridefill_status stridefill_batch_reduce_halo(
    stridefill_batch* batch, const stridefill_array* dst, size_t count, const int64_t* low,
    const int64_t* high, const stridefill_boundary* boundary, int32_t op);
/** Records `stridefill_fill_indexed`. */
STRIDEFILL_API stridefill_status stridefill_batch_fill_indexed(stridefill_batch* batch,
                                                               const stridefill_array* dst,
                                                               const stridefill_array* indices,
                                                               const stridefill_value* value);
/** Records `stridefill_copy`. */
STRIDEFILL_API stridefill_status stridefill_batch_copy(stridefill_batch* batch,
                                                       const stridefill_array* dst,
                                                       const stridefill_array* src);
/** Records `stridefill_pack`. */
STRIDEFILL_API stridefill_status stridefill_batch_pack(stridefill_batch* batch,
                                                       const stridefill_array* buffer,
                                                       const stridefill_array* src, int32_t order);
/** Records `stridefill_unpack`. */
STRIDEFILL_API stridefill_status stridefill_batch_unpack(stridefill_batch* batch,
                                                         const stridefill_array* dst,
                                                         const stridefill_array* buffer,
                                                         int32_t order);
/** Records `stridefill_gather`. */
STRIDEFILL_API stridefill_status stridefill_batch_gather(stridefill_batch* batch,
                                                         const stridefill_array* dst,
                                                         const stridefill_array* src,
                                                         const stridefill_array* indices);
/** Records `stridefill_scatter`. */
STRIDEFILL_API stridefill_status stridefill_batch_scatter(stridefill_batch* batch,
                                                          const stridefill_array* dst,
                                                          const stridefill_array* indices,
                                                          const stridefill_array* src);
/** Changes an entry's value, or an identity's diagonal, for later runs. */
STRIDEFILL_API stridefill_status stridefill_batch_set_value(stridefill_batch* batch, size_t entry,
                                                            const stridefill_value* value);
/** Likewise the value off an identity's diagonal. */
STRIDEFILL_API stridefill_status stridefill_batch_set_off_diagonal(stridefill_batch* batch,
                                                                   size_t entry,
                                                                   const stridefill_value* value);
/** Plans and uploads now what the first run would; needed before a run is captured in a graph. */
STRIDEFILL_API stridefill_status stridefill_batch_prepare(stridefill_batch* batch);
/** Enqueues every entry, with the result of making the calls in order. */
STRIDEFILL_API stridefill_status stridefill_batch_run(stridefill_batch* batch);
/** How many entries are recorded. */
STRIDEFILL_API stridefill_status stridefill_batch_size(const stridefill_batch* batch, size_t* size);
/** How many kernels one run launches. */
STRIDEFILL_API stridefill_status stridefill_batch_launches(stridefill_batch* batch,
                                                           size_t* launches);
/** Frees a batch. */
STRIDEFILL_API void stridefill_batch_destroy(stridefill_batch* batch);

/** @} */
/** \name Buffers
 * Memory on a queue's device, for programs that run unchanged on every backend.
 * @{ */

/** Allocates `bytes` bytes, and does not initialise them. */
STRIDEFILL_API stridefill_status stridefill_buffer_create(const stridefill_queue* queue,
                                                          size_t bytes, stridefill_buffer** buffer);
/** Points `array` at the buffer's start: sets the fields that say where it lies. */
STRIDEFILL_API stridefill_status stridefill_buffer_locate(const stridefill_buffer* buffer,
                                                          stridefill_array* array);
/** Copies `bytes` bytes in at `byte_offset`, after the queue's earlier work, and waits. */
STRIDEFILL_API stridefill_status stridefill_buffer_upload(const stridefill_buffer* buffer,
                                                          const void* from, size_t bytes,
                                                          size_t byte_offset);
/** Copies them out, likewise. */
STRIDEFILL_API stridefill_status stridefill_buffer_download(const stridefill_buffer* buffer,
                                                            void* to, size_t bytes,
                                                            size_t byte_offset);
/** Frees a buffer. */
STRIDEFILL_API void stridefill_buffer_destroy(stridefill_buffer* buffer);

/** @} */

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
