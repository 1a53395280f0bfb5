// Each operation once, and then its two C functions: on a queue, and into a batch.
#include <stridefill.h>
#include <stridefill/stridefill.hpp>

#include "arguments.hpp"
#include "target.hpp"

namespace sf = stridefill;
using sf::c::guarded;
using sf::c::Target;
using sf::c::to_value;
using sf::c::to_view;
using sf::c::to_widths;

namespace {

using Array = const stridefill_array*;

stridefill_status fill(Target target, Array dst, const stridefill_value* value) {
  return guarded("fill", [&] { sf::fill(target, to_view("dst", dst), to_value("value", value)); });
}

stridefill_status masked_fill(Target target, Array dst, Array mask, const stridefill_value* value) {
  return guarded("masked_fill", [&] {
    sf::masked_fill(target, to_view("dst", dst), to_view("mask", mask), to_value("value", value));
  });
}

stridefill_status masked_copy(Target target, Array dst, Array mask, Array src, int32_t unselected) {
  return guarded("masked_copy", [&] {
    sf::masked_copy(target, to_view("dst", dst), to_view("mask", mask), to_view("src", src),
                    sf::c::to_unselected(unselected));
  });
}

stridefill_status set_identity(Target target, Array dst, const stridefill_identity* identity) {
  return guarded("set_identity", [&] {
    sf::set_identity(target, to_view("dst", dst), sf::c::to_identity(identity));
  });
}

sf::Value to_filling(const stridefill_value* value) { return to_value("value", value); }

sf::Boundary to_filling(const stridefill_boundary* boundary) {
  return sf::c::to_boundary(&sf::c::required("boundary", boundary));
}

template <class Filling>
stridefill_status fill_halo(Target target, Array dst, size_t count, const int64_t* low,
                            const int64_t* high, const Filling* filling) {
  return guarded("fill_halo", [&] {
    sf::fill_halo(target, to_view("dst", dst), to_widths(low, count),
                  to_widths(high == nullptr ? low : high, count), to_filling(filling));
  });
}

stridefill_status reduce_halo(Target target, Array dst, size_t count, const int64_t* low,
                              const int64_t* high, const stridefill_boundary* boundary,
                              int32_t op) {
  return guarded("reduce_halo", [&] {
    sf::reduce_halo(target, to_view("dst", dst), to_widths(low, count),
                    to_widths(high == nullptr ? low : high, count), to_filling(boundary),
                    sf::c::to_op(op));
  });
}

/// Gives `call` the count of skipped indices, or no argument if that is null.
template <class Call>
stridefill_status counting(const char* operation, Array skipped, const Call& call) {
  return guarded(operation,
                 [&] { skipped == nullptr ? call() : call(to_view("skipped", skipped)); });
}

stridefill_status fill_indexed(Target target, Array dst, Array indices,
                               const stridefill_value* value, Array skipped) {
  return counting("fill_indexed", skipped, [&](const auto&... count) {
    sf::fill_indexed(target, to_view("dst", dst), to_view("indices", indices),
                     to_value("value", value), count...);
  });
}

stridefill_status copy(Target target, Array dst, Array src) {
  return guarded("copy", [&] { sf::copy(target, to_view("dst", dst), to_view("src", src)); });
}

stridefill_status pack(Target target, Array buffer, Array src, int32_t order) {
  return guarded("pack", [&] {
    sf::pack(target, to_view("buffer", buffer), to_view("src", src), sf::c::to_order(order));
  });
}

stridefill_status unpack(Target target, Array dst, Array buffer, int32_t order) {
  return guarded("unpack", [&] {
    sf::unpack(target, to_view("dst", dst), to_view("buffer", buffer), sf::c::to_order(order));
  });
}

stridefill_status gather(Target target, Array dst, Array src, Array indices, Array skipped) {
  return counting("gather", skipped, [&](const auto&... count) {
    sf::gather(target, to_view("dst", dst), to_view("src", src), to_view("indices", indices),
               count...);
  });
}

stridefill_status scatter(Target target, Array dst, Array indices, Array src, Array skipped) {
  return counting("scatter", skipped, [&](const auto&... count) {
    sf::scatter(target, to_view("dst", dst), to_view("indices", indices), to_view("src", src),
                count...);
  });
}

}  // namespace

stridefill_status stridefill_fill(stridefill_queue* queue, Array dst,
                                  const stridefill_value* value) {
  return fill(queue, dst, value);
}
stridefill_status stridefill_batch_fill(stridefill_batch* batch, Array dst,
                                        const stridefill_value* value) {
  return fill(batch, dst, value);
}

stridefill_status stridefill_masked_fill(stridefill_queue* queue, Array dst, Array mask,
                                         const stridefill_value* value) {
  return masked_fill(queue, dst, mask, value);
}
stridefill_status stridefill_batch_masked_fill(stridefill_batch* batch, Array dst, Array mask,
                                               const stridefill_value* value) {
  return masked_fill(batch, dst, mask, value);
}

stridefill_status stridefill_masked_copy(stridefill_queue* queue, Array dst, Array mask, Array src,
                                         int32_t unselected) {
  return masked_copy(queue, dst, mask, src, unselected);
}
stridefill_status stridefill_batch_masked_copy(stridefill_batch* batch, Array dst, Array mask,
                                               Array src, int32_t unselected) {
  return masked_copy(batch, dst, mask, src, unselected);
}

stridefill_status stridefill_set_identity(stridefill_queue* queue, Array dst,
                                          const stridefill_identity* identity) {
  return set_identity(queue, dst, identity);
}
stridefill_status stridefill_batch_set_identity(stridefill_batch* batch, Array dst,
                                                const stridefill_identity* identity) {
  return set_identity(batch, dst, identity);
}

stridefill_status stridefill_fill_halo(stridefill_queue* queue, Array dst, size_t count,
                                       const int64_t* low, const int64_t* high,
                                       const stridefill_value* value) {
  return fill_halo(queue, dst, count, low, high, value);
}
stridefill_status stridefill_batch_fill_halo(stridefill_batch* batch, Array dst, size_t count,
                                             const int64_t* low, const int64_t* high,
                                             const stridefill_value* value) {
  return fill_halo(batch, dst, count, low, high, value);
}

stridefill_status stridefill_fill_halo_boundary(stridefill_queue* queue, Array dst, size_t count,
                                                const int64_t* low, const int64_t* high,
                                                const stridefill_boundary* boundary) {
  return fill_halo(queue, dst, count, low, high, boundary);
}
stridefill_status stridefill_batch_fill_halo_boundary(stridefill_batch* batch, Array dst,
                                                      size_t count, const int64_t* low,
                                                      const int64_t* high,
                                                      const stridefill_boundary* boundary) {
  return fill_halo(batch, dst, count, low, high, boundary);
}

stridefill_status stridefill_reduce_halo(stridefill_queue* queue, Array dst, size_t count,
                                         const int64_t* low, const int64_t* high,
                                         const stridefill_boundary* boundary, int32_t op) {
  return reduce_halo(queue, dst, count, low, high, boundary, op);
}
stridefill_status stridefill_batch_reduce_halo(stridefill_batch* batch, Array dst, size_t count,
                                               const int64_t* low, const int64_t* high,
                                               const stridefill_boundary* boundary, int32_t op) {
  return reduce_halo(batch, dst, count, low, high, boundary, op);
}

stridefill_status stridefill_fill_indexed(stridefill_queue* queue, Array dst, Array indices,
                                          const stridefill_value* value, Array skipped) {
  return fill_indexed(queue, dst, indices, value, skipped);
}
stridefill_status stridefill_batch_fill_indexed(stridefill_batch* batch, Array dst, Array indices,
                                                const stridefill_value* value) {
  return fill_indexed(batch, dst, indices, value, nullptr);
}

stridefill_status stridefill_copy(stridefill_queue* queue, Array dst, Array src) {
  return copy(queue, dst, src);
}
stridefill_status stridefill_batch_copy(stridefill_batch* batch, Array dst, Array src) {
  return copy(batch, dst, src);
}

stridefill_status stridefill_pack(stridefill_queue* queue, Array buffer, Array src, int32_t order) {
  return pack(queue, buffer, src, order);
}
stridefill_status stridefill_batch_pack(stridefill_batch* batch, Array buffer, Array src,
                                        int32_t order) {
  return pack(batch, buffer, src, order);
}

stridefill_status stridefill_unpack(stridefill_queue* queue, Array dst, Array buffer,
                                    int32_t order) {
  return unpack(queue, dst, buffer, order);
}
stridefill_status stridefill_batch_unpack(stridefill_batch* batch, Array dst, Array buffer,
                                          int32_t order) {
  return unpack(batch, dst, buffer, order);
}

stridefill_status stridefill_gather(stridefill_queue* queue, Array dst, Array src, Array indices,
                                    Array skipped) {
  return gather(queue, dst, src, indices, skipped);
}
stridefill_status stridefill_batch_gather(stridefill_batch* batch, Array dst, Array src,
                                          Array indices) {
  return gather(batch, dst, src, indices, nullptr);
}

stridefill_status stridefill_scatter(stridefill_queue* queue, Array dst, Array indices, Array src,
                                     Array skipped) {
  return scatter(queue, dst, indices, src, skipped);
}
stridefill_status stridefill_batch_scatter(stridefill_batch* batch, Array dst, Array indices,
                                           Array src) {
  return scatter(batch, dst, indices, src, nullptr);
}

stridefill_status stridefill_upload(stridefill_queue* queue, Array dst, Array src) {
  return guarded("upload", [&] {
    sf::upload(sf::c::real_queue(queue), to_view("dst", dst), to_view("src", src));
  });
}

stridefill_status stridefill_download(stridefill_queue* queue, Array dst, Array src) {
  return guarded("download", [&] {
    sf::download(sf::c::real_queue(queue), to_view("dst", dst), to_view("src", src));
  });
}
