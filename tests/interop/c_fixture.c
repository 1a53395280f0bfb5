#include "c_fixture.h"

#include <stdio.h>
#include <stdlib.h>

enum { EXIT_SKIPPED = 77 };

static int failures;
stridefill_queue* queue;
stridefill_buffer* buffers[3];

void check(int is_true, int line) {
  if (is_true) return;
  printf("line %d failed; last error: %s\n", line, stridefill_last_error());
  ++failures;
}

stridefill_array matrix(int buffer, const char* digits) {
  int32_t values[COUNT];
  for (int i = 0; i < COUNT; ++i) values[i] = digits[i] - '0';
  stridefill_array array = STRIDEFILL_ARRAY(.type = STRIDEFILL_I32, .rank = 2, .extents = {3, 4});
  SUCCEEDS(stridefill_buffer_upload(buffers[buffer], values, sizeof values, 0));
  SUCCEEDS(stridefill_buffer_locate(buffers[buffer], &array));
  return array;
}

stridefill_array nines(void) { return matrix(0, "999999999999"); }

int holds(int buffer, const char* digits) {
  int32_t values[COUNT];
  SUCCEEDS(stridefill_buffer_download(buffers[buffer], values, sizeof values, 0));
  for (int i = 0; i < COUNT; ++i) {
    if (values[i] != digits[i] - '0') return 0;
  }
  return 1;
}

int main(int argc, char** argv) {
  CHECK(strcmp(stridefill_last_error(), "") == 0 && strchr(stridefill_version(), '.') != NULL);
  SUCCEEDS(stridefill_initialize());
  SUCCEEDS(stridefill_initialize());
  SUCCEEDS(stridefill_finalize());
  const stridefill_status status = stridefill_queue_create(argc > 1 ? argv[1] : NULL, &queue);
  if (status != STRIDEFILL_SUCCESS) {
    puts(stridefill_last_error());
    return status == STRIDEFILL_ERROR_UNAVAILABLE ? EXIT_SKIPPED : EXIT_FAILURE;
  }
  for (int i = 0; i < 3; ++i) {
    SUCCEEDS(stridefill_buffer_create(queue, COUNT * sizeof(int32_t), &buffers[i]));
  }

  run_tests();

  SUCCEEDS(stridefill_queue_fence(queue));
  for (int i = 0; i < 3; ++i) stridefill_buffer_destroy(buffers[i]);
  stridefill_queue_destroy(queue);
  SUCCEEDS(stridefill_finalize());
  REFUSED(stridefill_finalize(), "left to undo");
  printf("%d failures\n", failures);
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
