/* The C interface of version 0.1, from C99. This is compiled twice: with today's header, and with
 * released/stridefill.h, whose structs are smaller. */

#include "c_fixture.h"

static void fill_follows_strides_and_offset(void) {
  stridefill_array a = nines();
  a.extents[1] = 2;
  a.stride_unit = STRIDEFILL_STRIDES_ELEMENTS;
  a.strides[0] = 4;
  a.strides[1] = -2;
  a.byte_offset += 12;
  SUCCEEDS(stridefill_fill(queue, &a, STRIDEFILL_INTEGER(1)));
  CHECK(holds(0, "919191919191"));
  a.stride_unit = STRIDEFILL_STRIDES_BYTES;
  a.strides[0] = 16;
  a.strides[1] = -12;
  SUCCEEDS(stridefill_fill(queue, &a, STRIDEFILL_REAL(2.0)));
  CHECK(holds(0, "219221922192"));
}

static void values_are_per_channel_saturated_or_opaque(void) {
  stridefill_array a = nines();
  a.has_channels = 1;
  a.channel_axis = 1;
  const double pixel[] = {0.5, 1.5, 2.5, 3.5};
  SUCCEEDS(stridefill_fill(
      queue, &a,
      &STRIDEFILL_VALUE(.data = pixel, .type = STRIDEFILL_F64, .channels = 4, .saturate = 1)));
  CHECK(holds(0, "022402240224"));

  a = nines();
  a.type = STRIDEFILL_OPAQUE;
  a.element_size = 12;
  a.rank = 1;
  const int32_t triple[] = {1, 2, 3};
  SUCCEEDS(stridefill_fill(
      queue, &a, &STRIDEFILL_VALUE(.data = triple, .type = STRIDEFILL_OPAQUE, .element_size = 12)));
  CHECK(holds(0, "123123123999"));
}

static void masks_select(void) {
  const stridefill_array a = nines();
  stridefill_array mask = matrix(1, "102000030000");
  const stridefill_array src = matrix(2, "123456781234");
  SUCCEEDS(stridefill_masked_fill(queue, &a, &mask, STRIDEFILL_INTEGER(5)));
  CHECK(holds(0, "595999959999"));
  SUCCEEDS(stridefill_masked_copy(queue, &a, &mask, &src, STRIDEFILL_UNSELECTED_KEEP));
  CHECK(holds(0, "193999989999"));
  SUCCEEDS(stridefill_masked_copy(queue, &a, &mask, &src, STRIDEFILL_UNSELECTED_ZERO));
  CHECK(holds(0, "103000080000"));
  mask.rank = 1;
  mask.has_along = 1;
  mask.inverted = 1;
  SUCCEEDS(stridefill_masked_fill(queue, &a, &mask, STRIDEFILL_INTEGER(7)));
  CHECK(holds(0, "103077770000"));
}

static void identity_takes_every_option(void) {
  const stridefill_array a = nines();
  SUCCEEDS(stridefill_set_identity(queue, &a, NULL));
  CHECK(holds(0, "100001000010"));
  stridefill_identity options =
      STRIDEFILL_IDENTITY(.diagonal = STRIDEFILL_INTEGER(2), .off_diagonal = STRIDEFILL_INTEGER(7),
                          .offset = 1, .part = STRIDEFILL_PART_UPPER);
  nines();
  SUCCEEDS(stridefill_set_identity(queue, &a, &options));
  CHECK(holds(0, "927799279992"));
  options.has_axes = 1;
  options.row_axis = 1;
  nines();
  SUCCEEDS(stridefill_set_identity(queue, &a, &options));
  CHECK(holds(0, "999929997299"));
}

static void halos_and_index_lists_fill(void) {
  const stridefill_array a = nines();
  SUCCEEDS(stridefill_fill_halo(queue, &a, 2, (int64_t[]){1, 1}, NULL, STRIDEFILL_INTEGER(0)));
  CHECK(holds(0, "000009900000"));
  SUCCEEDS(stridefill_fill_halo(queue, &a, 2, (int64_t[]){1, 0}, (int64_t[]){0, 2},
                                STRIDEFILL_INTEGER(1)));
  CHECK(holds(0, "111109110011"));

  stridefill_array indices = matrix(1, "280000000000");
  indices.rank = 1;
  stridefill_array skipped = matrix(2, "555555555555");
  skipped.rank = 0;
  // The host refuses the call, and a device the fence.
  CHECK(stridefill_fill_indexed(queue, &a, &indices, STRIDEFILL_INTEGER(3), NULL) ||
        stridefill_queue_fence(queue));
  CHECK(strstr(stridefill_last_error(), "set the list's skipping to 1") != NULL);
  indices.skipping = 1;
  SUCCEEDS(stridefill_fill_indexed(queue, &a, &indices, STRIDEFILL_INTEGER(3), NULL));
  indices.skipping = 0;
  CHECK(holds(0, "333309113333"));
  SUCCEEDS(stridefill_fill_indexed(queue, &a, &indices, STRIDEFILL_INTEGER(4), &skipped));
  CHECK(holds(0, "444409114444") && holds(2, "155555555555"));
}

static void batch_replays_every_operation(void) {
  const stridefill_array a = nines();
  stridefill_array mask = matrix(1, "200000000100");
  const stridefill_array b = matrix(2, "999999999999");
  stridefill_batch* batch = NULL;
  SUCCEEDS(stridefill_batch_create(queue, &batch));
  SUCCEEDS(stridefill_batch_fill(batch, &b, STRIDEFILL_INTEGER(8)));
  SUCCEEDS(stridefill_batch_set_identity(batch, &a, NULL));
  size_t count = 0;
  SUCCEEDS(stridefill_batch_launches(batch, &count));
  CHECK(count == 1);
  SUCCEEDS(stridefill_batch_masked_copy(batch, &a, &mask, &b, STRIDEFILL_UNSELECTED_KEEP));
  SUCCEEDS(stridefill_batch_fill_halo(batch, &b, 2, (int64_t[]){0, 1}, NULL, STRIDEFILL_REAL(2)));
  stridefill_array indices = mask;
  indices.rank = 1;
  indices.extents[0] = 1;
  SUCCEEDS(stridefill_batch_fill_indexed(batch, &b, &indices, STRIDEFILL_INTEGER(3)));
  SUCCEEDS(stridefill_batch_masked_fill(batch, &b, &mask, STRIDEFILL_INTEGER(4)));
  REFUSED(stridefill_batch_fill(batch, &a, STRIDEFILL_REAL(0.5)), "0.5");
  SUCCEEDS(stridefill_batch_size(batch, &count));
  CHECK(count == 6);
  SUCCEEDS(stridefill_batch_prepare(batch));
  CHECK(holds(0, "999999999999"));
  SUCCEEDS(stridefill_batch_run(batch));
  CHECK(holds(0, "800001000810") && holds(2, "488228823433"));

  SUCCEEDS(stridefill_batch_set_value(batch, 0, STRIDEFILL_INTEGER(7)));
  SUCCEEDS(stridefill_batch_set_off_diagonal(batch, 1, STRIDEFILL_INTEGER(5)));
  REFUSED(stridefill_batch_set_value(batch, 6, STRIDEFILL_INTEGER(7)), "6");
  SUCCEEDS(stridefill_batch_run(batch));
  CHECK(holds(0, "755551555715"));
  stridefill_batch_destroy(batch);
}

static void dry_run_plans_and_writes_nothing(void) {
  const stridefill_array a = nines();
  stridefill_queue* dry_run = NULL;
  stridefill_batch* batch = NULL;
  const char* text = "";
  SUCCEEDS(stridefill_dry_run_create(queue, &dry_run));
  SUCCEEDS(stridefill_fill(dry_run, &a, STRIDEFILL_INTEGER(1)));
  SUCCEEDS(stridefill_dry_run_text(dry_run, &text));
  CHECK(strstr(text, "fill") != NULL && holds(0, "999999999999"));
  REFUSED(stridefill_dry_run_text(queue, &text), "not made by");
  REFUSED(stridefill_batch_create(dry_run, &batch), "dry run");
  stridefill_queue_destroy(dry_run);
}

#define REFUSES_FIELD(field, wrong, text)             \
  do {                                                \
    stridefill_array bad = a;                         \
    bad.field = wrong;                                \
    REFUSED(stridefill_fill(queue, &bad, one), text); \
  } while (0)

static void wrong_use_gives_a_status_and_writes_nothing(void) {
  const stridefill_array a = nines();
  const stridefill_value* one = STRIDEFILL_INTEGER(1);
  REFUSED(stridefill_fill(NULL, &a, one), "stridefill::fill: queue is null");
  REFUSED(stridefill_fill(queue, NULL, one), "dst is null");
  REFUSED(stridefill_fill(queue, &a, NULL), "value is null");
  REFUSES_FIELD(struct_size, 0, "struct_size 0");
  REFUSES_FIELD(struct_size, SIZE_MAX, "struct_size");
  REFUSES_FIELD(type, 0, "dst has unknown type 0");
  REFUSES_FIELD(type, 99, "unknown type 99");
  REFUSES_FIELD(type, STRIDEFILL_OPAQUE, "element_size 0");
  REFUSES_FIELD(memory, 4, "unknown memory 4");
  REFUSES_FIELD(rank, 9, "rank 9");
  REFUSES_FIELD(rank, -1, "rank -1");
  REFUSES_FIELD(stride_unit, 3, "unknown stride_unit 3");
  REFUSES_FIELD(stride_unit, STRIDEFILL_STRIDES_BYTES, "overlap");
  REFUSES_FIELD(strides[0], 4, "no stride_unit");
  REFUSES_FIELD(extents[0], -3, "negative extent");
  REFUSES_FIELD(extents[0], INT64_MAX, "overflows");
  REFUSES_FIELD(data, NULL, "null");
  REFUSED(stridefill_fill(queue, &a, &STRIDEFILL_VALUE(.type = STRIDEFILL_I32)), "null data");
  REFUSED(stridefill_fill(queue, &a, STRIDEFILL_REAL(1.5)), "1.5");

  stridefill_array mask = matrix(1, "111111111111");
  REFUSED(stridefill_masked_copy(queue, &a, &mask, &mask, 2), "unselected");
  mask.extents[1] = 3;
  REFUSED(stridefill_masked_fill(queue, &a, &mask, one), "(3, 3)");
  mask.extents[1] = 4;
  mask.type = STRIDEFILL_F32;
  REFUSED(stridefill_masked_fill(queue, &a, &mask, one), "mask");
  REFUSED(stridefill_set_identity(queue, &a, &STRIDEFILL_IDENTITY(.part = 3)), "unknown part 3");
  REFUSED(stridefill_fill_halo(queue, &a, 2, NULL, NULL, one), "low is null");
  REFUSED(stridefill_fill_halo(queue, &a, 9, (int64_t[]){1, 1}, NULL, one), "count is 9");
  REFUSED(stridefill_batch_run(NULL), "batch is null");
  REFUSED(stridefill_buffer_upload(buffers[0], &mask, 8, 44), "44");
  CHECK(holds(0, "999999999999"));

  stridefill_queue* other = queue;
  CHECK(stridefill_queue_create("abacus", &other) != STRIDEFILL_SUCCESS && other == NULL);
  REFUSED(stridefill_queue_create("host", NULL), "is null");
  REFUSED(stridefill_queue_from_opencl(NULL, &other), "command_queue is null");
  stridefill_queue_destroy(NULL);
}

static void struct_of_another_size_is_refused(void) {
  struct {
    stridefill_array array;
    int64_t added[8];
  } other = {nines(), {0}};
  other.array.struct_size = sizeof other;
  REFUSED(stridefill_fill(queue, &other.array, STRIDEFILL_INTEGER(1)), "struct_size");
  other.array.struct_size = sizeof other.array - 8;
  REFUSED(stridefill_fill(queue, &other.array, STRIDEFILL_INTEGER(1)), "struct_size");
  CHECK(holds(0, "999999999999"));
}

static void bytes_after_a_struct_are_neither_read_nor_written(void) {
  struct {
    stridefill_array array;
    int32_t after[8];
  } guarded = {nines(), {1, 1, 1, 1, 1, 1, 1, 1}};
  SUCCEEDS(stridefill_buffer_locate(buffers[0], &guarded.array));
  SUCCEEDS(stridefill_fill(queue, &guarded.array, STRIDEFILL_INTEGER(3)));
  CHECK(holds(0, "333333333333"));
  for (int i = 0; i < 8; ++i) CHECK(guarded.after[i] == 1);
}

/* The bytes of 1 in each type, which a constant of another meaning would not give. */
static void each_type_constant_keeps_its_meaning(void) {
#define WRITES_ONE(constant, T, one)                                                   \
  do {                                                                                 \
    T pair[2] = {0, 0};                                                                \
    const stridefill_array first = STRIDEFILL_ARRAY(.data = pair, .type = (constant)); \
    SUCCEEDS(stridefill_fill(host, &first, STRIDEFILL_INTEGER(1)));                    \
    CHECK(pair[0] == (one) && pair[1] == 0);                                           \
  } while (0)
  stridefill_queue* host = NULL;
  SUCCEEDS(stridefill_queue_create("host", &host));
  WRITES_ONE(STRIDEFILL_BOOL, _Bool, 1);
  WRITES_ONE(STRIDEFILL_I8, int8_t, 1);
  WRITES_ONE(STRIDEFILL_U64, uint64_t, 1);
  WRITES_ONE(STRIDEFILL_F16, uint16_t, 0x3C00);
  WRITES_ONE(STRIDEFILL_BF16, uint16_t, 0x3F80);
  WRITES_ONE(STRIDEFILL_F32, float, 1);
  WRITES_ONE(STRIDEFILL_F64, double, 1);
  WRITES_ONE(STRIDEFILL_LONG_DOUBLE, long double, 1);
  WRITES_ONE(STRIDEFILL_COMPLEX_F32, float _Complex, 1);
  WRITES_ONE(STRIDEFILL_COMPLEX_F64, double _Complex, 1);
  WRITES_ONE(STRIDEFILL_COMPLEX_LONG_DOUBLE, long double _Complex, 1);
  stridefill_queue_destroy(host);
}

static void advice_is_in_the_words_of_c(void) {
  const stridefill_array a = nines();
  stridefill_array row = matrix(1, "111111111111");
  row.rank = 1;
  row.extents[0] = 4;
  const stridefill_array mask = matrix(2, "111111111111");
  REFUSED(stridefill_masked_copy(queue, &a, &mask, &row, STRIDEFILL_UNSELECTED_KEEP),
          "set the source's has_along to 1 and its along to {1}");
  row.has_along = 1;
  row.along[0] = 1;
  SUCCEEDS(stridefill_masked_copy(queue, &a, &mask, &row, STRIDEFILL_UNSELECTED_KEEP));
  REFUSED(stridefill_fill(queue, &a, STRIDEFILL_REAL(1.5)), "set the value's saturate to 1");
  const stridefill_value pixel =
      STRIDEFILL_VALUE(.data = (int32_t[]){1, 2, 3, 4}, .type = STRIDEFILL_I32, .channels = 4);
  REFUSED(stridefill_fill(queue, &a, &pixel), "set the destination's has_channels to 1");
  CHECK(strstr(stridefill_last_error(), "per_channel") == NULL);
  stridefill_array elsewhere = a;
  elsewhere.memory =
      a.memory == STRIDEFILL_MEMORY_OPENCL ? STRIDEFILL_MEMORY_HOST : STRIDEFILL_MEMORY_OPENCL;
  REFUSED(stridefill_fill(queue, &elsewhere, STRIDEFILL_REAL(1)), "a stridefill_buffer");
}

void run_tests(void) {
  fill_follows_strides_and_offset();
  values_are_per_channel_saturated_or_opaque();
  masks_select();
  identity_takes_every_option();
  halos_and_index_lists_fill();
  batch_replays_every_operation();
  dry_run_plans_and_writes_nothing();
  wrong_use_gives_a_status_and_writes_nothing();
  struct_of_another_size_is_refused();
  bytes_after_a_struct_are_neither_read_nor_written();
  each_type_constant_keeps_its_meaning();
  advice_is_in_the_words_of_c();
}
