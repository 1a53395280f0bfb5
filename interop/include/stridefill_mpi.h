/** \file
 * The C form of `stridefill::HaloExchange` (C99). Link `stridefill::mpi`, or its host-only form.
 *
 * Each function stands for the C++ member of its name. A suffix chooses among that member's
 * overloads, as in `run_halos` and `connect_lists`, and `get_costs` is `costs`. Errors are reported
 * as in `stridefill.h`. The arrays' memory must outlive the exchange's use of it.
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
  int32_t gpu_aware;    /**< Not 0 if MPI takes the GPU's pointers, though it cannot be asked. */
  int32_t through_host; /**< Not 0 to send a GPU's messages through the host in any case. */
  int32_t no_shared_memory; /**< Not 0 to send messages to the ranks of this node too. */
} stridefill_exchange_options;

/** Options with their size set, as in `STRIDEFILL_EXCHANGE_OPTIONS(.gpu_aware = 1)`. */
#define STRIDEFILL_EXCHANGE_OPTIONS(...) \
  ((stridefill_exchange_options){.struct_size = sizeof(stridefill_exchange_options), __VA_ARGS__})

/** Lists or parts that the ranks have agreed on. */
typedef struct stridefill_connection stridefill_connection;

/** One halo of a run. A Cartesian one has `array` and widths, one of lists has `array` and
 * `connection`, and one of parts has `connection` alone. */
typedef struct stridefill_halo {
  size_t struct_size;                      /**< `sizeof(stridefill_halo)`. */
  const stridefill_array* array;           /**< This rank's array, with its ghosts. */
  size_t count;                            /**< How many widths `low` and `high` hold. */
  const int64_t* low;                      /**< The width before the interior, on each axis. */
  const int64_t* high;                     /**< The width after it. Null means the same as `low`. */
  const stridefill_boundary* boundary;     /**< Null skips the domain's own sides. */
  const int32_t* axes;                     /**< Unless it is null, in place of the options'. */
  const stridefill_connection* connection; /**< The lists or the parts. */
  int32_t axis;                            /**< The axis that lists index. */
} stridefill_halo;

/** A halo with its size set, as in `STRIDEFILL_HALO(.array = &u, .connection = cells)`. */
#define STRIDEFILL_HALO(...) \
  ((stridefill_halo){.struct_size = sizeof(stridefill_halo), __VA_ARGS__})

/** The indices that are sent to one rank, or received from it. They lie on the host. */
typedef struct stridefill_list {
  int32_t rank;             /**< The other end. */
  size_t count;             /**< How many there are. */
  const int32_t* indices;   /**< The indices, counted from 0. */
  const int64_t* indices64; /**< The same, if `indices` is null. */
} stridefill_list;

/** A part of an array that is sent to one rank, or received from it. */
typedef struct stridefill_part {
  int32_t rank;           /**< The other end. */
  int64_t key;            /**< It pairs with the part there that has the same. */
  stridefill_array array; /**< It may be `negated` if it is sent, and `accumulating` if not. */
} stridefill_part;

/** What a run has cost this rank, as in `HaloExchange::Costs`. */
typedef struct stridefill_exchange_costs {
  size_t messages;           /**< How many neighbours it has sent to. */
  size_t bytes_sent;         /**< The size of the cells that they got. */
  size_t bytes_received;     /**< The size of those that came from them. */
  size_t launches_to_start;  /**< How many kernels the start has launched. */
  size_t launches_to_finish; /**< How many kernels the finish has launched. */
  size_t shared_messages;    /**< How many of the messages went through shared memory. */
  size_t gpu_messages;       /**< How many MPI took straight from a GPU's memory. */
  double seconds_packing;    /**< In the start. */
  double seconds_waiting;    /**< In the finish, until all the messages had ended. */
  double seconds_unpacking;  /**< The rest of the finish. */
} stridefill_exchange_costs;

/** Makes an exchange on a duplicate of a communicator. It is collective. `options` may be
 * null. */
STRIDEFILL_API stridefill_status stridefill_exchange_create(
    const stridefill_queue* queue, MPI_Comm communicator,
    const stridefill_exchange_options* options, stridefill_exchange** exchange);

/** Checks lists against those of the ranks that they name. It is collective, and fails on every
 * rank if it fails on one. The indices are copied. */
STRIDEFILL_API stridefill_status stridefill_exchange_connect_lists(
    stridefill_exchange* exchange, size_t sent_count, const stridefill_list* sent,
    size_t received_count, const stridefill_list* received, stridefill_connection** connection);

/** The same for parts, whose memory must outlive the runs. */
STRIDEFILL_API stridefill_status stridefill_exchange_connect_parts(
    stridefill_exchange* exchange, size_t sent_count, const stridefill_part* sent,
    size_t received_count, const stridefill_part* received, stridefill_connection** connection);

/** Frees a connection, on any rank and at any time. Null is allowed. */
STRIDEFILL_API void stridefill_connection_destroy(stridefill_connection* connection);

/** Packs `count` halos, and starts the messages. It copies what it needs of the structs. */
STRIDEFILL_API stridefill_status stridefill_exchange_start_halos(stridefill_exchange* exchange,
                                                                 size_t count,
                                                                 const stridefill_halo* halos);

/** Starts them, and finishes. */
STRIDEFILL_API stridefill_status stridefill_exchange_run_halos(stridefill_exchange* exchange,
                                                               size_t count,
                                                               const stridefill_halo* halos);

/** Starts to combine their ghosts into the owners. `op` is a STRIDEFILL_OP_ constant. */
STRIDEFILL_API stridefill_status stridefill_exchange_start_reduce(stridefill_exchange* exchange,
                                                                  size_t count,
                                                                  const stridefill_halo* halos,
                                                                  int32_t op);

/** Starts that, and finishes. */
STRIDEFILL_API stridefill_status stridefill_exchange_reduce(stridefill_exchange* exchange,
                                                            size_t count,
                                                            const stridefill_halo* halos,
                                                            int32_t op);

/** Lets MPI move the messages. `*is_done` gets 1 if the finish would not wait for them, or else 0.
 */
STRIDEFILL_API stridefill_status stridefill_exchange_test(stridefill_exchange* exchange,
                                                          int32_t* is_done);

/** Tells what the latest finished run has cost. */
STRIDEFILL_API stridefill_status stridefill_exchange_get_costs(stridefill_exchange* exchange,
                                                               stridefill_exchange_costs* costs);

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
