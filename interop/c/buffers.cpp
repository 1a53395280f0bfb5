#include <stridefill.h>

#include "arguments.hpp"
#include "handles.hpp"

using stridefill::c::guarded;
using stridefill::c::required;

stridefill_status stridefill_buffer_create(const stridefill_queue* queue, size_t bytes,
                                           stridefill_buffer** buffer) {
  return stridefill::c::create("buffer_create", buffer, [&] {
    return stridefill_buffer{{stridefill::c::real_queue(queue), {bytes}}};
  });
}

stridefill_status stridefill_buffer_locate(const stridefill_buffer* buffer,
                                           stridefill_array* array) {
  return guarded("buffer_locate", [&] {
    stridefill::c::write_memory(required("buffer", buffer).buffer.view().descriptor().memory,
                                array);
  });
}

stridefill_status stridefill_buffer_upload(const stridefill_buffer* buffer, const void* from,
                                           size_t bytes, size_t byte_offset) {
  return guarded("buffer_upload", [&] {
    required("buffer", buffer)
        .buffer.upload(static_cast<const unsigned char*>(from), bytes, byte_offset);
  });
}

stridefill_status stridefill_buffer_download(const stridefill_buffer* buffer, void* to,
                                             size_t bytes, size_t byte_offset) {
  return guarded("buffer_download", [&] {
    required("buffer", buffer).buffer.download(static_cast<unsigned char*>(to), bytes, byte_offset);
  });
}

void stridefill_buffer_destroy(stridefill_buffer* buffer) { delete buffer; }
