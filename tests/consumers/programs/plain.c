/* Uses the C interface. */
#include <stridefill.h>

int main(void) {
  double data[2] = {0, 0};
  const stridefill_array array =
      STRIDEFILL_ARRAY(.data = data, .type = STRIDEFILL_F64, .rank = 1, .extents = {2});
  stridefill_queue* queue = NULL;
  if (stridefill_queue_create("host", &queue) != STRIDEFILL_SUCCESS) return 1;
  const stridefill_status status = stridefill_fill(queue, &array, STRIDEFILL_REAL(1.5));
  stridefill_queue_destroy(queue);
  return status == STRIDEFILL_SUCCESS && data[0] == 1.5 && data[1] == 1.5 ? 0 : 1;
}
