#include <stridefill.h>

#include "arguments.hpp"
#include "handles.hpp"

namespace sf = stridefill;
using sf::c::required;
using sf::c::to_value;
using sf::c::to_view;
using sf::c::to_widths;

namespace {

template <class Handle, class Call>
stridefill_status on(const char* operation, Handle* batch, const Call& call) noexcept {
  return sf::c::guarded(operation, [&] { call(required("batch", batch).batch); });
}

}  // namespace

stridefill_status stridefill_batch_create(const stridefill_queue* queue, stridefill_batch** batch) {
  return sf::c::create("batch_create", batch,
                       [&] { return stridefill_batch{sf::Batch(sf::c::real_queue(queue))}; });
}

stridefill_status stridefill_batch_fill(stridefill_batch* batch, const stridefill_array* dst,
                                        const stridefill_value* value) {
  return on("fill", batch,
            [&](sf::Batch& b) { b.fill(to_view("dst", dst), to_value("value", value)); });
}

stridefill_status stridefill_batch_masked_fill(stridefill_batch* batch, const stridefill_array* dst,
                                               const stridefill_array* mask,
                                               const stridefill_value* value) {
  return on("masked_fill", batch, [&](sf::Batch& b) {
    b.masked_fill(to_view("dst", dst), to_view("mask", mask), to_value("value", value));
  });
}

stridefill_status stridefill_batch_masked_copy(stridefill_batch* batch, const stridefill_array* dst,
                                               const stridefill_array* mask,
                                               const stridefill_array* src, int32_t unselected) {
  return on("masked_copy", batch, [&](sf::Batch& b) {
    b.masked_copy(to_view("dst", dst), to_view("mask", mask), to_view("src", src),
                  sf::c::to_unselected(unselected));
  });
}

stridefill_status stridefill_batch_set_identity(stridefill_batch* batch,
                                                const stridefill_array* dst,
                                                const stridefill_identity* identity) {
  return on("set_identity", batch, [&](sf::Batch& b) {
    b.set_identity(to_view("dst", dst), sf::c::to_identity(identity));
  });
}

stridefill_status stridefill_batch_fill_halo(stridefill_batch* batch, const stridefill_array* dst,
                                             size_t count, const int64_t* low, const int64_t* high,
                                             const stridefill_value* value) {
  return on("fill_halo", batch, [&](sf::Batch& b) {
    b.fill_halo(to_view("dst", dst), to_widths(low, count),
                to_widths(high == nullptr ? low : high, count), to_value("value", value));
  });
}

stridefill_status stridefill_batch_fill_indexed(stridefill_batch* batch,
                                                const stridefill_array* dst,
                                                const stridefill_array* indices,
                                                const stridefill_value* value) {
  return on("fill_indexed", batch, [&](sf::Batch& b) {
    b.fill_indexed(to_view("dst", dst), to_view("indices", indices), to_value("value", value));
  });
}

stridefill_status stridefill_batch_fill_halo_boundary(stridefill_batch* batch,
                                                      const stridefill_array* dst, size_t count,
                                                      const int64_t* low, const int64_t* high,
                                                      const stridefill_boundary* boundary) {
  return on("fill_halo", batch, [&](sf::Batch& b) {
    required("boundary", boundary);
    b.fill_halo(to_view("dst", dst), to_widths(low, count),
                to_widths(high == nullptr ? low : high, count), sf::c::to_boundary(boundary));
  });
}

stridefill_status stridefill_batch_copy(stridefill_batch* batch, const stridefill_array* dst,
                                        const stridefill_array* src) {
  return on("copy", batch, [&](sf::Batch& b) { b.copy(to_view("dst", dst), to_view("src", src)); });
}

stridefill_status stridefill_batch_pack(stridefill_batch* batch, const stridefill_array* buffer,
                                        const stridefill_array* src, int32_t order) {
  return on("pack", batch, [&](sf::Batch& b) {
    b.pack(to_view("buffer", buffer), to_view("src", src), sf::c::to_order(order));
  });
}

stridefill_status stridefill_batch_unpack(stridefill_batch* batch, const stridefill_array* dst,
                                          const stridefill_array* buffer, int32_t order) {
  return on("unpack", batch, [&](sf::Batch& b) {
    b.unpack(to_view("dst", dst), to_view("buffer", buffer), sf::c::to_order(order));
  });
}

stridefill_status stridefill_batch_gather(stridefill_batch* batch, const stridefill_array* dst,
                                          const stridefill_array* src,
                                          const stridefill_array* indices) {
  return on("gather", batch, [&](sf::Batch& b) {
    b.gather(to_view("dst", dst), to_view("src", src), to_view("indices", indices));
  });
}

stridefill_status stridefill_batch_scatter(stridefill_batch* batch, const stridefill_array* dst,
                                           const stridefill_array* indices,
                                           const stridefill_array* src) {
  return on("scatter", batch, [&](sf::Batch& b) {
    b.scatter(to_view("dst", dst), to_view("indices", indices), to_view("src", src));
  });
}

stridefill_status stridefill_batch_set_value(stridefill_batch* batch, size_t entry,
                                             const stridefill_value* value) {
  return on("batch_set_value", batch,
            [&](sf::Batch& b) { b.set_value({entry}, to_value("value", value)); });
}

stridefill_status stridefill_batch_set_off_diagonal(stridefill_batch* batch, size_t entry,
                                                    const stridefill_value* value) {
  return on("batch_set_off_diagonal", batch,
            [&](sf::Batch& b) { b.set_off_diagonal({entry}, to_value("value", value)); });
}

stridefill_status stridefill_batch_prepare(stridefill_batch* batch) {
  return on("batch_prepare", batch, [](sf::Batch& b) { b.prepare(); });
}

stridefill_status stridefill_batch_run(stridefill_batch* batch) {
  return on("batch_run", batch, [](sf::Batch& b) { b.run(); });
}

stridefill_status stridefill_batch_size(const stridefill_batch* batch, size_t* size) {
  return on("batch_size", batch, [&](const sf::Batch& b) { required("size", size) = b.size(); });
}

stridefill_status stridefill_batch_launches(stridefill_batch* batch, size_t* launches) {
  return on("batch_launches", batch,
            [&](sf::Batch& b) { required("launches", launches) = b.launches(); });
}

void stridefill_batch_destroy(stridefill_batch* batch) { delete batch; }
