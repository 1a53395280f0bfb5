#include "c_calls.h"

#include <stdio.h>
#include <string.h>

#include <stridefill_mpi.h>

static int failures;

static void check(int holds, const char* condition, int line) {
  if (holds) return;
  printf("c_calls.c:%d: %s does not hold; the last error is: %s\n", line, condition,
         stridefill_last_error());
  ++failures;
}

#define CHECK(condition) check(condition, #condition, __LINE__)
#define SUCCEEDS(call) CHECK((call) == STRIDEFILL_SUCCESS)
#define IS_REFUSED(call, phrase) \
  CHECK((call) == STRIDEFILL_ERROR_INVALID_ARGUMENT && strstr(stridefill_last_error(), phrase))

/* A row of two cells between two ghosts, as an array of shape (1, 4) on the queue's device. */
typedef struct {
  stridefill_buffer* buffer;
  stridefill_array array;
} Row;

static Row new_row(const stridefill_queue* queue, double first) {
  const double values[4] = {0, first, first + 1, 0};
  Row row = {NULL, STRIDEFILL_ARRAY(.type = STRIDEFILL_F64, .rank = 2, .extents = {1, 4})};
  SUCCEEDS(stridefill_buffer_create(queue, sizeof values, &row.buffer));
  SUCCEEDS(stridefill_buffer_locate(row.buffer, &row.array));
  SUCCEEDS(stridefill_buffer_upload(row.buffer, values, sizeof values, 0));
  return row;
}

static int has_ghosts(const Row* row, double low, double high) {
  double values[4] = {0};
  SUCCEEDS(stridefill_buffer_download(row->buffer, values, sizeof values, 0));
  return values[0] == low && values[3] == high;
}

int c_exchange_fills_ghosts(const char* backend, MPI_Comm line) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(line, &rank);
  MPI_Comm_size(line, &ranks);
  failures = 0;

  stridefill_queue* queue = NULL;
  SUCCEEDS(stridefill_queue_create(backend, &queue));
  const double first = 10.0 * rank + 1;
  const Row u = new_row(queue, first);
  const Row u2 = new_row(queue, first);
  const Row p = new_row(queue, first);
  const Row column = new_row(queue, first);

  const int32_t second_axis[] = {1};
  const int64_t widths[] = {0, 1};
  const stridefill_side wall = STRIDEFILL_SIDE(.kind = STRIDEFILL_SIDE_MIRROR, .negating = 1);
  stridefill_exchange* exchange = NULL;
  size_t state = 9;
  size_t pressure = 9;
  SUCCEEDS(stridefill_exchange_create(
      queue, line, &STRIDEFILL_EXCHANGE_OPTIONS(.axes = second_axis), &exchange));
  SUCCEEDS(stridefill_exchange_add(exchange, &u.array, 2, widths, NULL,
                                   &STRIDEFILL_BOUNDARY(.all = &wall), NULL, &state));
  SUCCEEDS(stridefill_exchange_add(exchange, &p.array, 2, widths, NULL, NULL, NULL, &pressure));
  CHECK(state == 0 && pressure == 1);

  /* A field with its own axes, and ghosts on its low side alone. */
  const int32_t first_axis[] = {0};
  const int64_t none[] = {0};
  stridefill_array flat = column.array;
  flat.rank = 1;
  flat.extents[0] = 3;
  SUCCEEDS(stridefill_exchange_add(exchange, &flat, 1, &widths[1], none, NULL, first_axis, NULL));
  SUCCEEDS(stridefill_exchange_prepare(exchange));

  const double from_low = rank > 0 ? first - 9 : 0;
  const double from_high = rank < ranks - 1 ? first + 10 : 0;
  const double walled_low = rank > 0 ? from_low : -first;
  const double walled_high = rank < ranks - 1 ? from_high : -first - 1;
  SUCCEEDS(stridefill_exchange_run_fields(exchange, 1, &pressure));
  CHECK(has_ghosts(&p, from_low, from_high));
  CHECK(has_ghosts(&u, 0, 0));

  SUCCEEDS(stridefill_exchange_rebind(exchange, state, &u2.array));
  SUCCEEDS(stridefill_exchange_start_fields(exchange, 1, &state));
  SUCCEEDS(stridefill_exchange_finish(exchange));
  CHECK(has_ghosts(&u2, walled_low, walled_high));
  CHECK(has_ghosts(&u, 0, 0));

  SUCCEEDS(stridefill_exchange_rebind(exchange, state, &u.array));
  SUCCEEDS(stridefill_exchange_run(exchange));
  CHECK(has_ghosts(&u, walled_low, walled_high));
  CHECK(has_ghosts(&column, from_low, 0));

  SUCCEEDS(stridefill_exchange_start(exchange));
  IS_REFUSED(stridefill_exchange_start(exchange), "in flight");
  stridefill_exchange_destroy(exchange);
  stridefill_buffer_destroy(u.buffer);
  stridefill_buffer_destroy(u2.buffer);
  stridefill_buffer_destroy(p.buffer);
  stridefill_buffer_destroy(column.buffer);
  stridefill_queue_destroy(queue);
  return failures;
}

int c_exchange_runs_halos(const char* backend, MPI_Comm line) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(line, &rank);
  MPI_Comm_size(line, &ranks);
  failures = 0;

  stridefill_queue* queue = NULL;
  stridefill_exchange* exchange = NULL;
  const int32_t second_axis[] = {1};
  SUCCEEDS(stridefill_queue_create(backend, &queue));
  SUCCEEDS(stridefill_exchange_create(
      queue, line, &STRIDEFILL_EXCHANGE_OPTIONS(.axes = second_axis), &exchange));
  const double first = 10.0 * rank + 1;
  const Row grid = new_row(queue, first);
  const Row mesh = new_row(queue, first);
  const Row block = new_row(queue, first);

  /* Both the lists and the parts fill the low ghost from the previous rank, round a ring. */
  const int32_t next = (rank + 1) % ranks;
  const int32_t previous = (rank + ranks - 1) % ranks;
  const stridefill_list owned = {next, 1, (const int32_t[]){2}, NULL};
  const stridefill_list ghosts = {previous, 1, NULL, (const int64_t[]){0}};
  stridefill_part sent = {next, 7, block.array};
  stridefill_part received = {previous, 7, block.array};
  sent.array.extents[1] = received.array.extents[1] = 1;
  sent.array.byte_offset += 2 * (int64_t)sizeof(double);
  sent.array.negated = 1;
  stridefill_connection* lists = NULL;
  stridefill_connection* parts = NULL;
  IS_REFUSED(
      stridefill_exchange_connect_lists(exchange, 1, rank == 0 ? NULL : &owned, 1, &ghosts, &lists),
      "on rank 0, sent is null");
  SUCCEEDS(stridefill_exchange_connect_lists(exchange, 1, &owned, 1, &ghosts, &lists));
  SUCCEEDS(stridefill_exchange_connect_parts(exchange, 1, &sent, 1, &received, &parts));

  const int64_t widths[] = {0, 1};
  const stridefill_halo halos[] = {
      STRIDEFILL_HALO(.array = &grid.array, .count = 2, .low = widths),
      STRIDEFILL_HALO(.array = &mesh.array, .connection = lists, .axis = 1),
      STRIDEFILL_HALO(.connection = parts)};
  int32_t is_done = 0;
  SUCCEEDS(stridefill_exchange_start_halos(exchange, 3, halos));
  while (!is_done && failures == 0) SUCCEEDS(stridefill_exchange_test(exchange, &is_done));
  SUCCEEDS(stridefill_exchange_finish(exchange));
  CHECK(has_ghosts(&grid, rank > 0 ? first - 9 : 0, rank < ranks - 1 ? first + 10 : 0));
  CHECK(has_ghosts(&mesh, 10.0 * previous + 2, 0));
  CHECK(has_ghosts(&block, -10.0 * previous - 2, 0));

  double values[4] = {0};
  stridefill_exchange_costs costs;
  SUCCEEDS(stridefill_exchange_reduce(exchange, 1, &halos[1], STRIDEFILL_OP_SUM));
  SUCCEEDS(stridefill_buffer_download(mesh.buffer, values, sizeof values, 0));
  SUCCEEDS(stridefill_exchange_get_costs(exchange, &costs));
  CHECK(values[2] == 2 * (first + 1) && costs.bytes_sent == (ranks > 1 ? sizeof(double) : 0));

  /* A halo that one rank cannot even read is an error on its neighbour too. */
  const stridefill_status status =
      stridefill_exchange_run_halos(exchange, 1, rank == 0 ? NULL : halos);
  if (rank < 2) IS_REFUSED(status, "halos is null");

  stridefill_connection_destroy(lists);
  stridefill_connection_destroy(parts);
  stridefill_exchange_destroy(exchange);
  stridefill_buffer_destroy(grid.buffer);
  stridefill_buffer_destroy(mesh.buffer);
  stridefill_buffer_destroy(block.buffer);
  stridefill_queue_destroy(queue);
  return failures;
}

int c_exchange_reports_errors(const char* backend, MPI_Comm line) {
  int rank = 0;
  MPI_Comm_rank(line, &rank);
  failures = 0;

  stridefill_queue* queue = NULL;
  stridefill_exchange* exchange = NULL;
  SUCCEEDS(stridefill_queue_create(backend, &queue));
  IS_REFUSED(stridefill_exchange_create(queue, MPI_COMM_NULL, NULL, &exchange), "MPI_COMM_NULL");
  IS_REFUSED(stridefill_exchange_create(NULL, line, NULL, &exchange), "queue is null");
  IS_REFUSED(stridefill_exchange_create(queue, line, &(stridefill_exchange_options){0}, &exchange),
             "struct_size");
  CHECK(exchange == NULL);
  IS_REFUSED(stridefill_exchange_run(NULL), "exchange is null");
  stridefill_exchange_destroy(NULL);

  /* An array that one rank cannot even read fails every rank's prepare. */
  const Row u = new_row(queue, 1);
  const int64_t widths[] = {0, 1};
  SUCCEEDS(stridefill_exchange_create(queue, line, NULL, &exchange));
  const stridefill_status added = stridefill_exchange_add(exchange, rank == 0 ? NULL : &u.array, 2,
                                                          widths, NULL, NULL, NULL, NULL);
  CHECK(added == (rank == 0 ? STRIDEFILL_ERROR_INVALID_ARGUMENT : STRIDEFILL_SUCCESS));
  IS_REFUSED(stridefill_exchange_prepare(exchange), "on rank 0, field 0: array is null");
  IS_REFUSED(stridefill_exchange_run_fields(exchange, 1, NULL), "fields is null");
  stridefill_exchange_destroy(exchange);
  stridefill_buffer_destroy(u.buffer);
  stridefill_queue_destroy(queue);
  return failures;
}
