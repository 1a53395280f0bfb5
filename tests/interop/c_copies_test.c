/* Copies, parts of arrays and ghost cells, from C99. */

#include <math.h>

#include "c_fixture.h"

static stridefill_array counting(int buffer) { return matrix(buffer, "012345678901"); }

/* The first `length` numbers of a matrix. */
static stridefill_array flat(stridefill_array array, int64_t length) {
  array.rank = 1;
  array.extents[0] = length;
  return array;
}

static stridefill_array floats(int buffer, const float values[COUNT]) {
  stridefill_array array = matrix(buffer, "000000000000");
  array.type = STRIDEFILL_F32;
  SUCCEEDS(stridefill_buffer_upload(buffers[buffer], values, COUNT * sizeof(float), 0));
  return array;
}

static int holds_floats(int buffer, const float expected[COUNT]) {
  /* As bytes, since -0 must differ from 0. */
  unsigned char bytes[COUNT * sizeof(float)];
  SUCCEEDS(stridefill_buffer_download(buffers[buffer], bytes, sizeof bytes, 0));
  return memcmp(bytes, (const unsigned char*)expected, sizeof bytes) == 0;
}

static void copy_changes_layout_and_sign(void) {
  stridefill_array a = nines();
  const stridefill_array src = counting(1);
  a.stride_unit = STRIDEFILL_STRIDES_ELEMENTS;
  a.strides[0] = 1;
  a.strides[1] = 3;
  SUCCEEDS(stridefill_copy(queue, &a, &src));
  CHECK(holds(0, "048159260371"));

  const stridefill_array b = floats(0, (float[COUNT]){0});
  stridefill_array minus = floats(1, (float[]){0, 1, -2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
  minus.negated = 1;
  SUCCEEDS(stridefill_copy(queue, &b, &minus));
  CHECK(holds_floats(0, (float[]){-0.0F, -1, 2, -3, -4, -5, -6, -7, -8, -9, -10, -11}));
}

static void faces_are_packed_in_either_order(void) {
  const stridefill_array buffer = flat(nines(), 6);
  stridefill_array face = counting(1);
  SUCCEEDS(stridefill_array_slice(&face, 1, 1, 3, 1));
  SUCCEEDS(stridefill_pack(queue, &buffer, &face, STRIDEFILL_ORDER_ROW_MAJOR));
  CHECK(holds(0, "125690999999"));
  SUCCEEDS(stridefill_unpack(queue, &face, &buffer, STRIDEFILL_ORDER_COLUMN_MAJOR));
  CHECK(holds(1, "016342978501"));
  SUCCEEDS(stridefill_pack(queue, &buffer, &face, STRIDEFILL_ORDER_COLUMN_MAJOR));
  CHECK(holds(0, "125690999999"));
}

static void rows_are_gathered_and_scattered(void) {
  const stridefill_array a = nines();
  const stridefill_array src = counting(1);
  const stridefill_array indices = flat(matrix(2, "270555555555"), 3);
  stridefill_array skipped = indices;
  skipped.rank = 0;
  skipped.byte_offset += 12;
  SUCCEEDS(stridefill_gather(queue, &a, &src, &indices, &skipped));
  CHECK(holds(0, "890199990123") && holds(2, "270155555555"));
  nines();
  matrix(2, "177555555555");
  SUCCEEDS(stridefill_scatter(queue, &a, &indices, &src, &skipped));
  CHECK(holds(0, "999901239999") && holds(2, "177255555555"));

  stridefill_array columns = flat(matrix(2, "120355555555"), 4);
  columns.has_along = 1;
  columns.along[0] = 1;
  SUCCEEDS(stridefill_gather(queue, &a, &src, &columns, NULL));
  CHECK(holds(0, "120356479081"));
  matrix(2, "231455555555");
  columns.counting_from = 1;
  SUCCEEDS(stridefill_array_slice(&columns, 0, 0, 4, 1));
  SUCCEEDS(stridefill_scatter(queue, &a, &columns, &src, NULL));
  CHECK(holds(0, "201364570891"));
}

static void strided_parts_are_uploaded_and_downloaded(void) {
  int32_t numbers[] = {1, 2, 3, 4, 5, 6};
  const stridefill_array on_host =
      STRIDEFILL_ARRAY(.data = numbers, .type = STRIDEFILL_I32, .rank = 2, .extents = {3, 2},
                       .stride_unit = STRIDEFILL_STRIDES_ELEMENTS, .strides = {1, 3});
  stridefill_array part = nines();
  SUCCEEDS(stridefill_array_slice(&part, 1, 0, 4, 2));
  SUCCEEDS(stridefill_upload(queue, &part, &on_host));
  CHECK(holds(0, "194929593969"));
  counting(0);
  SUCCEEDS(stridefill_download(queue, &on_host, &part));
  CHECK(memcmp(numbers, (int32_t[]){0, 4, 8, 2, 6, 0}, sizeof numbers) == 0);
}

static void arrays_are_reshaped_and_give_their_diagonals(void) {
  stridefill_array a = nines();
  SUCCEEDS(stridefill_array_diagonal(&a, 0, 1, 1));
  SUCCEEDS(stridefill_fill(queue, &a, STRIDEFILL_INTEGER(1)));
  CHECK(a.rank == 1 && holds(0, "919999199991"));

  a = nines();
  a.negated = 1;
  a.read_only = 1;
  SUCCEEDS(stridefill_array_reshape(&a, 2, (int64_t[]){2, -1}));
  CHECK(a.extents[1] == 6 && a.strides[0] == 24 && a.negated == 1 && a.read_only == 1);
  SUCCEEDS(stridefill_array_slice(&a, 1, 0, 4, 1));
  const stridefill_array before = a;
  REFUSED(stridefill_array_reshape(&a, 1, (int64_t[]){8}), "without moving");
  REFUSED(stridefill_array_reshape(&a, 1, NULL), "extents is null");
  REFUSED(stridefill_array_reshape(&a, 9, (int64_t[]){8}), "rank is 9");
  REFUSED(stridefill_array_diagonal(&a, 0, 2, 0), "2");
  REFUSED(stridefill_array_slice(&a, 0, 0, 3, 1), "3");
  CHECK(a.rank == before.rank && a.byte_offset == before.byte_offset &&
        memcmp(a.extents, before.extents, sizeof a.extents) == 0 &&
        memcmp(a.strides, before.strides, sizeof a.strides) == 0);
}

static void wrong_copies_are_refused_and_write_nothing(void) {
  stridefill_array a = nines();
  stridefill_array src = counting(1);
  const stridefill_array too_short = flat(a, 11);
  REFUSED(stridefill_pack(queue, &too_short, &src, STRIDEFILL_ORDER_ROW_MAJOR), "12");
  REFUSED(stridefill_unpack(queue, &src, &too_short, 2), "order has unknown value 2");
  REFUSED(stridefill_gather(queue, &a, &src, NULL, NULL), "indices is null");
  const stridefill_array whole = flat(a, 12);
  REFUSED(stridefill_copy(queue, &whole, &src), "pack");
  src.negated = 1;
  REFUSED(stridefill_copy(queue, &a, &src), "negated");
  src.negated = 0;
  src.type = STRIDEFILL_F32;
  REFUSED(stridefill_copy(queue, &a, &src), "one type");
  src.type = STRIDEFILL_I32;
  a.read_only = 1;
  REFUSED(stridefill_copy(queue, &a, &src), "read-only");
  a.read_only = 0;
  a.has_device = 1;
  a.device = -1;
  REFUSED(stridefill_copy(queue, &a, &src), "has device -1");
  CHECK(holds(0, "999999999999"));
}

/* Sets three ghosts below, and four above, the interior 1 2 3 4 5. */
static int ghosts_are(const stridefill_boundary* boundary, const char* digits) {
  const stridefill_array a = flat(matrix(0, "999123459999"), 12);
  SUCCEEDS(stridefill_fill_halo_boundary(queue, &a, 1, (int64_t[]){3}, (int64_t[]){4}, boundary));
  return holds(0, digits);
}

#define ALL(...) (&STRIDEFILL_BOUNDARY(.all = &STRIDEFILL_SIDE(__VA_ARGS__)))

static void each_rule_sets_its_ghosts(void) {
  CHECK(ghosts_are(ALL(.kind = STRIDEFILL_SIDE_SKIP), "999123459999"));
  CHECK(ghosts_are(ALL(.kind = STRIDEFILL_SIDE_CONSTANT, .value = STRIDEFILL_INTEGER(7)),
                   "777123457777"));
  CHECK(ghosts_are(ALL(.kind = STRIDEFILL_SIDE_NEAREST), "111123455555"));
  CHECK(ghosts_are(ALL(.kind = STRIDEFILL_SIDE_MIRROR), "321123455432"));
  CHECK(ghosts_are(ALL(.kind = STRIDEFILL_SIDE_REFLECT), "432123454321"));
  CHECK(ghosts_are(ALL(.kind = STRIDEFILL_SIDE_PERIODIC), "345123451234"));

  const stridefill_side periodic = STRIDEFILL_SIDE(.kind = STRIDEFILL_SIDE_PERIODIC);
  const stridefill_side nearest = STRIDEFILL_SIDE(.kind = STRIDEFILL_SIDE_NEAREST);
  CHECK(ghosts_are(&STRIDEFILL_BOUNDARY(.all = &periodic, .on_nodes = {1}), "234123452345"));
  CHECK(ghosts_are(&STRIDEFILL_BOUNDARY(.low = {&periodic}), "345123459999"));
  CHECK(ghosts_are(&STRIDEFILL_BOUNDARY(.all = &periodic, .high = {&nearest}), "345123455555"));

  const stridefill_array a = matrix(0, "999991299999");
  const stridefill_boundary faces = STRIDEFILL_BOUNDARY(.all = &nearest, .without_corners = 1);
  SUCCEEDS(stridefill_fill_halo_boundary(queue, &a, 2, (int64_t[]){1, 1}, NULL, &faces));
  CHECK(holds(0, "912911229129"));
}

static void a_wall_negates_all_channels_or_those_listed(void) {
  stridefill_array u = floats(0, (float[]){0, 0, 0, 0, 1, 2, 3, 4, 0, 0, 0, 0});
  u.has_channels = 1;
  u.channel_axis = 1;
  const stridefill_side wall = STRIDEFILL_SIDE(.kind = STRIDEFILL_SIDE_MIRROR, .negated_count = 2,
                                               .negated_channels = (int32_t[]){1, 3});
  const stridefill_side odd = STRIDEFILL_SIDE(.kind = STRIDEFILL_SIDE_MIRROR, .negating = 1);
  SUCCEEDS(stridefill_fill_halo_boundary(queue, &u, 1, (int64_t[]){1}, NULL,
                                         &STRIDEFILL_BOUNDARY(.low = {&wall}, .high = {&odd})));
  CHECK(holds_floats(0, (float[]){1, -2, 3, -4, 1, 2, 3, 4, -1, -2, -3, -4}));
  u.has_channels = 0;
  REFUSED(stridefill_fill_halo_boundary(queue, &u, 2, (int64_t[]){1, 0}, NULL,
                                        &STRIDEFILL_BOUNDARY(.low = {&wall})),
          "has_channels to 1 and its channel_axis, or set the side's negating to 1");
}

static void wrong_rules_are_refused_and_write_nothing(void) {
  const stridefill_array a = matrix(0, "999991299999");
#define REFUSES_RULE(boundary, text) \
  REFUSED(stridefill_fill_halo_boundary(queue, &a, 2, (int64_t[]){1, 1}, NULL, boundary), text)
  const int32_t channel = 0;
  const stridefill_value* one = STRIDEFILL_INTEGER(1);
  const stridefill_side mirror = STRIDEFILL_SIDE(.kind = STRIDEFILL_SIDE_MIRROR);
  const stridefill_side unsized = {.kind = STRIDEFILL_SIDE_MIRROR};
  REFUSES_RULE(NULL, "boundary is null");
  REFUSES_RULE(&STRIDEFILL_BOUNDARY(.high = {NULL, &unsized}), "boundary.high[1] has struct_size");
  REFUSES_RULE(&STRIDEFILL_BOUNDARY(.low = {[2] = &mirror}), "axis 2");
  REFUSES_RULE(ALL(.kind = 8), "boundary.all has unknown kind 8");
  REFUSES_RULE(ALL(.kind = STRIDEFILL_SIDE_CONSTANT), "value is null");
  REFUSES_RULE(ALL(.value = one), "STRIDEFILL_SIDE_CONSTANT");
  REFUSES_RULE(ALL(.kind = STRIDEFILL_SIDE_CONSTANT, .value = one, .negating = 1), "constant");
  REFUSES_RULE(ALL(.kind = STRIDEFILL_SIDE_MIRROR, .negating = 1), "negated");
  REFUSES_RULE(ALL(.kind = STRIDEFILL_SIDE_MIRROR, .negated_count = 1), "is null");
  REFUSES_RULE(ALL(.kind = STRIDEFILL_SIDE_MIRROR, .negated_channels = &channel), "is 0");
  REFUSES_RULE(ALL(.kind = STRIDEFILL_SIDE_MIRROR, .negated_channels = &channel, .negated_count = 1,
                   .negating = 1),
               "set one");
  CHECK(holds(0, "999991299999"));
}

static void copies_convert_and_accumulate(void) {
  stridefill_array a = matrix(0, "111111111111");
  const stridefill_array b = counting(1);
  a.accumulating = 1;
  a.op = STRIDEFILL_OP_MAX;
  SUCCEEDS(stridefill_copy(queue, &a, &b));
  CHECK(holds(0, "112345678911"));
  a.op = 3;
  REFUSED(stridefill_copy(queue, &a, &b), "op");

  const double thirds[COUNT] = {1.0 / 3, 1e300, -0.0};
  stridefill_array wide =
      STRIDEFILL_ARRAY(.data = (void*)thirds, .type = STRIDEFILL_F64, .rank = 2, .extents = {3, 4});
  const stridefill_array narrow = floats(0, (float[COUNT]){0});
  REFUSED(stridefill_upload(queue, &narrow, &wide), "converted");
  wide.converted = 1;
  SUCCEEDS(stridefill_upload(queue, &narrow, &wide));
  CHECK(holds_floats(0, (float[COUNT]){1.0F / 3, INFINITY, -0.0F}));
}

static void walls_compute_and_ghosts_are_reduced(void) {
  const stridefill_array u = floats(0, (float[]){0, 1, 2, 0, 0, 3, -4, 0, 0, 5, 6, 0});
  stridefill_array speeds = floats(1, (float[COUNT]){10, 20, 30});
  speeds.extents[1] = 1;
  const stridefill_side lid = STRIDEFILL_SIDE(.kind = STRIDEFILL_SIDE_DIRICHLET, .array = &speeds);
  const stridefill_side outflow =
      STRIDEFILL_SIDE(.kind = STRIDEFILL_SIDE_NEUMANN, .value = STRIDEFILL_REAL(2),
                      .cell_size = 0.5, .outward = 1);
  const int64_t widths[] = {0, 1};
  SUCCEEDS(stridefill_fill_halo_boundary(
      queue, &u, 2, widths, NULL,
      &STRIDEFILL_BOUNDARY(.low = {NULL, &lid}, .high = {NULL, &outflow})));
  CHECK(holds_floats(0, (float[]){19, 1, 2, 3, 37, 3, -4, 0, 55, 5, 6, 7}));

  const stridefill_array deposits = matrix(0, "112234401005");
  const stridefill_boundary* periodic = ALL(.kind = STRIDEFILL_SIDE_PERIODIC);
  SUCCEEDS(stridefill_reduce_halo(queue, &deposits, 2, widths, NULL, periodic, STRIDEFILL_OP_SUM));
  CHECK(holds(0, "133234701515"));
}

static void batch_replays_copies_and_rules(void) {
  const stridefill_array a = nines();
  const stridefill_array b = counting(1);
  const stridefill_array packed = flat(b, 12);
  const stridefill_array indices = flat(matrix(2, "201000000000"), 3);
  stridefill_batch* batch = NULL;
  SUCCEEDS(stridefill_batch_create(queue, &batch));
  SUCCEEDS(stridefill_batch_gather(batch, &a, &b, &indices));
  SUCCEEDS(stridefill_batch_run(batch));
  CHECK(holds(0, "890101234567"));
  SUCCEEDS(stridefill_batch_pack(batch, &packed, &a, STRIDEFILL_ORDER_COLUMN_MAJOR));
  SUCCEEDS(stridefill_batch_unpack(batch, &a, &packed, STRIDEFILL_ORDER_ROW_MAJOR));
  SUCCEEDS(stridefill_batch_scatter(batch, &b, &indices, &a));
  SUCCEEDS(stridefill_batch_copy(batch, &a, &b));
  SUCCEEDS(stridefill_batch_fill_halo_boundary(batch, &a, 2, (int64_t[]){0, 1}, NULL,
                                               ALL(.kind = STRIDEFILL_SIDE_PERIODIC)));
  SUCCEEDS(stridefill_batch_run(batch));
  CHECK(holds(1, "150261378049") && holds(0, "050531314040"));
  stridefill_batch_destroy(batch);
}

static void eight_bit_floats_have_constants(void) {
  stridefill_array a = flat(nines(), 4);
  uint8_t byte = 0;
  a.type = STRIDEFILL_F8_E4M3;
  SUCCEEDS(stridefill_fill(queue, &a, STRIDEFILL_REAL(1)));
  SUCCEEDS(stridefill_buffer_download(buffers[0], &byte, 1, 3));
  CHECK(byte == 0x38);
  a.type = STRIDEFILL_F8_E5M2;
  SUCCEEDS(stridefill_fill(queue, &a, STRIDEFILL_REAL(1)));
  SUCCEEDS(stridefill_buffer_download(buffers[0], &byte, 1, 3));
  CHECK(byte == 0x3C);
}

static void report_names_the_version_and_the_backends(void) {
  const char* text = "";
  SUCCEEDS(stridefill_environment_report(&text));
  CHECK(strstr(text, stridefill_version()) != NULL && strstr(text, "host") != NULL);
  REFUSED(stridefill_environment_report(NULL), "text is null");
}

void run_tests(void) {
  copy_changes_layout_and_sign();
  faces_are_packed_in_either_order();
  rows_are_gathered_and_scattered();
  strided_parts_are_uploaded_and_downloaded();
  arrays_are_reshaped_and_give_their_diagonals();
  wrong_copies_are_refused_and_write_nothing();
  each_rule_sets_its_ghosts();
  a_wall_negates_all_channels_or_those_listed();
  wrong_rules_are_refused_and_write_nothing();
  copies_convert_and_accumulate();
  walls_compute_and_ghosts_are_reduced();
  batch_replays_copies_and_rules();
  eight_bit_floats_have_constants();
  report_names_the_version_and_the_backends();
}
