/** \file
 * The C interface (C99). Each function does what the C++ function of its name does.
 *
 * A function that can fail returns a status and leaves a message for `stridefill_last_error`.
 * A wrong call writes nothing. No exception crosses this interface.
 *
 * Structs begin with their own size, and zero is the default of every other field, so that they
 * can grow. Set `struct_size` to `sizeof` the struct, or use the macros.
 */
#ifndef STRIDEFILL_H
#define STRIDEFILL_H

/* NOLINTBEGIN: this is C, which the checks for C++ would reword. */
#include <stddef.h>
#include <stdint.h>

#define STRIDEFILL_API __attribute__((visibility("default")))
#define STRIDEFILL_MAX_RANK 8

#ifdef __cplusplus
extern "C" {
#endif

typedef enum stridefill_status {
  STRIDEFILL_SUCCESS = 0,
  STRIDEFILL_ERROR_INVALID_ARGUMENT = 1, /**< The call is wrong. Nothing was written. */
  STRIDEFILL_ERROR_UNAVAILABLE = 2,      /**< The backend is not built, installed or running. */
  STRIDEFILL_ERROR_OUT_OF_MEMORY = 3,
  STRIDEFILL_ERROR_DEVICE = 4 /**< The driver or Kokkos refused the work. */
} stridefill_status;

/** Element types. 0 is none, so that a forgotten type is refused. */
enum {
  STRIDEFILL_OPAQUE = 1, /**< `element_size` bytes, which take only an opaque value of that size. */
  STRIDEFILL_BOOL = 2,
  STRIDEFILL_I8 = 3,
  STRIDEFILL_I16 = 4,
  STRIDEFILL_I32 = 5,
  STRIDEFILL_I64 = 6,
  STRIDEFILL_U8 = 7,
  STRIDEFILL_U16 = 8,
  STRIDEFILL_U32 = 9,
  STRIDEFILL_U64 = 10,
  STRIDEFILL_F16 = 11,
  STRIDEFILL_BF16 = 12,
  STRIDEFILL_F32 = 13,
  STRIDEFILL_F64 = 14,
  STRIDEFILL_LONG_DOUBLE = 15,
  STRIDEFILL_COMPLEX_F32 = 16,
  STRIDEFILL_COMPLEX_F64 = 17,
  STRIDEFILL_COMPLEX_LONG_DOUBLE = 18
};

/** What an array's `data` is. */
enum {
  STRIDEFILL_MEMORY_HOST = 0,   /**< A pointer for CPU threads. */
  STRIDEFILL_MEMORY_DEVICE = 1, /**< A CUDA or HIP device pointer. */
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
enum { STRIDEFILL_UNSELECTED_KEEP = 0, STRIDEFILL_UNSELECTED_ZERO = 1 };

/** Which elements `stridefill_set_identity` writes. The diagonal is always among them. */
enum { STRIDEFILL_PART_FULL = 0, STRIDEFILL_PART_UPPER = 1, STRIDEFILL_PART_LOWER = 2 };

/** A strided array. It owns nothing. */
typedef struct stridefill_array {
  size_t struct_size;
  void* data;
  int64_t byte_offset; /**< From `data` to element (0, ..., 0). */
  size_t element_size; /**< For STRIDEFILL_OPAQUE only. */
  int32_t type;
  int32_t memory;
  int32_t rank;
  int32_t stride_unit;
  int64_t extents[STRIDEFILL_MAX_RANK];
  int64_t strides[STRIDEFILL_MAX_RANK];
  int32_t has_channels; /**< Whether `channel_axis` holds the channels of a pixel. */
  int32_t channel_axis;
  int32_t inverted;  /**< Whether a mask selects where it is zero. */
  int32_t has_along; /**< Whether axis `i` of this operand is axis `along[i]` of the destination. */
  int32_t along[STRIDEFILL_MAX_RANK];
} stridefill_array;

/** What is to be written, in host memory. It is converted to the element's type, or refused. */
typedef struct stridefill_value {
  size_t struct_size;
  const void* data;
  size_t element_size; /**< For STRIDEFILL_OPAQUE only. */
  size_t channels;     /**< 0 for one scalar, else `data` holds one scalar for each channel. */
  int32_t type;
  int32_t saturate; /**< Whether to round and saturate what an integer element cannot hold. */
} stridefill_value;

/** The options of `stridefill_set_identity`. */
typedef struct stridefill_identity {
  size_t struct_size;
  const stridefill_value* diagonal;     /**< 1 if null. */
  const stridefill_value* off_diagonal; /**< 0 if null. */
  int64_t offset;                       /**< The diagonal is at (i, i + offset). */
  int32_t part;
  int32_t has_axes; /**< If not, the matrix is in the last two axes that are not channels. */
  int32_t row_axis;
  int32_t column_axis;
} stridefill_identity;

/* In C, these make a struct from designated fields, and a pointer to a scalar value. */
#define STRIDEFILL_ARRAY(...) \
  ((stridefill_array){.struct_size = sizeof(stridefill_array), __VA_ARGS__})
#define STRIDEFILL_VALUE(...) \
  ((stridefill_value){.struct_size = sizeof(stridefill_value), __VA_ARGS__})
#define STRIDEFILL_IDENTITY(...) \
  ((stridefill_identity){.struct_size = sizeof(stridefill_identity), __VA_ARGS__})
#define STRIDEFILL_REAL(x) (&STRIDEFILL_VALUE(.type = STRIDEFILL_F64, .data = &(double){x}))
#define STRIDEFILL_INTEGER(x) (&STRIDEFILL_VALUE(.type = STRIDEFILL_I64, .data = &(int64_t){x}))

typedef struct stridefill_queue stridefill_queue;
typedef struct stridefill_buffer stridefill_buffer;
typedef struct stridefill_batch stridefill_batch;

/** The version of the linked library, as "major.minor.patch". */
STRIDEFILL_API const char* stridefill_version(void);

/** The message of this thread's latest failure, or "". It lasts until the thread's next one. */
STRIDEFILL_API const char* stridefill_last_error(void);

/** Starts Kokkos, if the build has it and nobody has. The "host" and "opencl" backends do not need
 * this. Calls nest. */
STRIDEFILL_API stridefill_status stridefill_initialize(void);
/** Undoes one `stridefill_initialize`. The last stops what the first started, for good. */
STRIDEFILL_API stridefill_status stridefill_finalize(void);

/* Queues. A function that makes a handle sets it to null when it fails, and one that destroys a
 * handle accepts null. */

/** A queue on "cuda", "hip", "opencl", "openmp", "serial" or "host"; null is the default one. */
STRIDEFILL_API stridefill_status stridefill_queue_create(const char* backend,
                                                         stridefill_queue** queue);
/** A queue on your `cudaStream_t` or `hipStream_t`, which must outlive it. */
STRIDEFILL_API stridefill_status stridefill_queue_from_stream(void* stream,
                                                              stridefill_queue** queue);
/** A queue on your `cl_command_queue`, which it retains. */
STRIDEFILL_API stridefill_status stridefill_queue_from_opencl(void* command_queue,
                                                              stridefill_queue** queue);
/** Waits for all the work on the queue. */
STRIDEFILL_API stridefill_status stridefill_queue_fence(const stridefill_queue* queue);
STRIDEFILL_API void stridefill_queue_destroy(stridefill_queue* queue);

/** A queue whose operations are validated and planned as on `queue`, but write nothing. One thread
 * uses it at a time. */
STRIDEFILL_API stridefill_status stridefill_dry_run_create(const stridefill_queue* queue,
                                                           stridefill_queue** dry_run);
/** The plan of its latest operation, for people to read. The text lasts until the next one. */
STRIDEFILL_API stridefill_status stridefill_dry_run_text(const stridefill_queue* dry_run,
                                                         const char** text);

/* Operations. Each is ordered on its queue, and may return before the work is done. */

STRIDEFILL_API stridefill_status stridefill_fill(stridefill_queue* queue,
                                                 const stridefill_array* dst,
                                                 const stridefill_value* value);
STRIDEFILL_API stridefill_status stridefill_masked_fill(stridefill_queue* queue,
                                                        const stridefill_array* dst,
                                                        const stridefill_array* mask,
                                                        const stridefill_value* value);
STRIDEFILL_API stridefill_status stridefill_masked_copy(stridefill_queue* queue,
                                                        const stridefill_array* dst,
                                                        const stridefill_array* mask,
                                                        const stridefill_array* src,
                                                        int32_t unselected);
/** `identity` may be null. */
STRIDEFILL_API stridefill_status stridefill_set_identity(stridefill_queue* queue,
                                                         const stridefill_array* dst,
                                                         const stridefill_identity* identity);
/** `low` and `high` hold `count` widths each, one for each axis. A null `high` repeats `low`. */
STRIDEFILL_API stridefill_status stridefill_fill_halo(stridefill_queue* queue,
                                                      const stridefill_array* dst, size_t count,
                                                      const int64_t* low, const int64_t* high,
                                                      const stridefill_value* value);
/** `skipped`, unless null, is a rank-0 integer array for the number of indices out of range. */
STRIDEFILL_API stridefill_status stridefill_fill_indexed(stridefill_queue* queue,
                                                         const stridefill_array* dst,
                                                         const stridefill_array* indices,
                                                         const stridefill_value* value,
                                                         const stridefill_array* skipped);

/* Batches. Entries count from 0 in the order recorded. Their arrays must outlive the batch's work;
 * the structs that describe them need not. */

STRIDEFILL_API stridefill_status stridefill_batch_create(const stridefill_queue* queue,
                                                         stridefill_batch** batch);
STRIDEFILL_API stridefill_status stridefill_batch_fill(stridefill_batch* batch,
                                                       const stridefill_array* dst,
                                                       const stridefill_value* value);
STRIDEFILL_API stridefill_status stridefill_batch_masked_fill(stridefill_batch* batch,
                                                              const stridefill_array* dst,
                                                              const stridefill_array* mask,
                                                              const stridefill_value* value);
STRIDEFILL_API stridefill_status stridefill_batch_masked_copy(stridefill_batch* batch,
                                                              const stridefill_array* dst,
                                                              const stridefill_array* mask,
                                                              const stridefill_array* src,
                                                              int32_t unselected);
STRIDEFILL_API stridefill_status stridefill_batch_set_identity(stridefill_batch* batch,
                                                               const stridefill_array* dst,
                                                               const stridefill_identity* identity);
STRIDEFILL_API stridefill_status stridefill_batch_fill_halo(stridefill_batch* batch,
                                                            const stridefill_array* dst,
                                                            size_t count, const int64_t* low,
                                                            const int64_t* high,
                                                            const stridefill_value* value);
STRIDEFILL_API stridefill_status stridefill_batch_fill_indexed(stridefill_batch* batch,
                                                               const stridefill_array* dst,
                                                               const stridefill_array* indices,
                                                               const stridefill_value* value);
/** Changes an entry's value, or an identity's diagonal, for later runs. */
STRIDEFILL_API stridefill_status stridefill_batch_set_value(stridefill_batch* batch, size_t entry,
                                                            const stridefill_value* value);
STRIDEFILL_API stridefill_status stridefill_batch_set_off_diagonal(stridefill_batch* batch,
                                                                   size_t entry,
                                                                   const stridefill_value* value);
/** Plans and uploads now what the first run would; needed before a run is captured in a graph. */
STRIDEFILL_API stridefill_status stridefill_batch_prepare(stridefill_batch* batch);
STRIDEFILL_API stridefill_status stridefill_batch_run(stridefill_batch* batch);
/** How many entries are recorded. */
STRIDEFILL_API stridefill_status stridefill_batch_size(const stridefill_batch* batch, size_t* size);
/** How many kernels one run launches. */
STRIDEFILL_API stridefill_status stridefill_batch_launches(stridefill_batch* batch,
                                                           size_t* launches);
STRIDEFILL_API void stridefill_batch_destroy(stridefill_batch* batch);

/* Memory on a queue's device, for programs that run unchanged on every backend. */

STRIDEFILL_API stridefill_status stridefill_buffer_create(const stridefill_queue* queue,
                                                          size_t bytes, stridefill_buffer** buffer);
/** Points `array` at the buffer's start: sets its `data`, `byte_offset` and `memory`. */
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
STRIDEFILL_API void stridefill_buffer_destroy(stridefill_buffer* buffer);

/** Describes the `DLTensor` at `tensor` in `array`, whose `struct_size` must be set. Unavailable if
 * the library was built without DLPack's header. */
STRIDEFILL_API stridefill_status stridefill_array_from_dlpack(const void* tensor,
                                                              stridefill_array* array);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
