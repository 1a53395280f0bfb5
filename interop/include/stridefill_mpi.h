/** \file
 * The C form of `stridefill::HaloExchange` (C99). Link `stridefill::mpi`.
 *
 * Each function does what the C++ member of its name does, and reports errors as the functions of
 * `stridefill.h` do. The arrays' memory must outlive the exchange's use of it.
 */
#ifndef STRIDEFILL_MPI_H
#define STRIDEFILL_MPI_H

/* NOLINTBEGIN: this is C, which the checks for C++ would reword. */
#include <mpi.h>

#include <stridefill.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Updates the ghost cells of some arrays that are divided among ranks. */
typedef struct stridefill_exchange stridefill_exchange;

/** Choices of an exchange. */
typedef struct stridefill_exchange_options {
  size_t struct_size; /**< `sizeof(stridefill_exchange_options)`. */
  /** For each of the communicator's dimensions, the axis that it divides, numbered with the channel
   * axis left out. Null means that dimension `i` divides axis `i`. */
  const int32_t* axes;
  int32_t gpu_aware; /**< Not 0 if MPI takes CUDA or HIP device pointers. */
} stridefill_exchange_options;

/** Options with their size set, as in `STRIDEFILL_EXCHANGE_OPTIONS(.gpu_aware = 1)`. */
#define STRIDEFILL_EXCHANGE_OPTIONS(...) \
  ((stridefill_exchange_options){.struct_size = sizeof(stridefill_exchange_options), __VA_ARGS__})

/** Makes an exchange on a duplicate of a Cartesian communicator. It is collective. `options` may be
 * null. */
STRIDEFILL_API stridefill_status stridefill_exchange_create(
    const stridefill_queue* queue, MPI_Comm cartesian, const stridefill_exchange_options* options,
    stridefill_exchange** exchange);

/** Adds this rank's block of a field, with its ghost cells.
 *
 * `low` and `high` hold `count` widths each; a null `high` means the same as `low`. A null
 * `boundary` skips the domain's own sides. `axes`, unless it is null, takes the place of the
 * options'. `*field`, unless that is null, gets the field's number; they count from 0.
 *
 * A wrong field makes `stridefill_exchange_prepare` fail on every rank. A struct or pointer that
 * cannot be read makes this call fail too, and adds no field. */
STRIDEFILL_API stridefill_status stridefill_exchange_add(
    stridefill_exchange* exchange, const stridefill_array* array, size_t count, const int64_t* low,
    const int64_t* high, const stridefill_boundary* boundary, const int32_t* axes, size_t* field);

/** Puts another array of the same layout in a field's place. */
STRIDEFILL_API stridefill_status stridefill_exchange_rebind(stridefill_exchange* exchange,
                                                            size_t field,
                                                            const stridefill_array* array);

/** Checks the fields and allocates the buffers. It is collective, and the first start calls it. */
STRIDEFILL_API stridefill_status stridefill_exchange_prepare(stridefill_exchange* exchange);

/** Packs all the fields, and starts the messages. */
STRIDEFILL_API stridefill_status stridefill_exchange_start(stridefill_exchange* exchange);

/** The same for the `count` fields listed. */
STRIDEFILL_API stridefill_status stridefill_exchange_start_fields(stridefill_exchange* exchange,
                                                                  size_t count,
                                                                  const size_t* fields);

/** Waits for the messages, and enqueues their unpacking and the rules. */
STRIDEFILL_API stridefill_status stridefill_exchange_finish(stridefill_exchange* exchange);

/** Starts all the fields, and finishes. */
STRIDEFILL_API stridefill_status stridefill_exchange_run(stridefill_exchange* exchange);

/** The same for the `count` fields listed. */
STRIDEFILL_API stridefill_status stridefill_exchange_run_fields(stridefill_exchange* exchange,
                                                                size_t count, const size_t* fields);

/** Frees an exchange, also in flight or after `MPI_Finalize`. Null is allowed. */
STRIDEFILL_API void stridefill_exchange_destroy(stridefill_exchange* exchange);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
