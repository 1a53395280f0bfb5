/* Memory on a queue's device, from the C interface's buffers. device_memory.f90 declares this. */
#include <stridefill.h>

void* stridefill_test_allocate(const stridefill_queue* queue, size_t bytes,
                               stridefill_buffer** buffer);

/* Returns the address, or the cl_mem; NULL if that fails. */
void* stridefill_test_allocate(const stridefill_queue* queue, size_t bytes,
                               stridefill_buffer** buffer) {
  stridefill_array place = {.struct_size = sizeof(stridefill_array)};
  if (stridefill_buffer_create(queue, bytes, buffer) != STRIDEFILL_SUCCESS) return NULL;
  return stridefill_buffer_locate(*buffer, &place) == STRIDEFILL_SUCCESS ? place.data : NULL;
}
