#include <stridefill.h>
#include <stridefill/stridefill.hpp>

#include "arguments.hpp"
#include "handles.hpp"

namespace sf = stridefill;
using sf::c::to_value;
using sf::c::to_view;
using sf::c::to_widths;

namespace {

/// Gives `call` the handle's queue, or its dry run.
template <class Call>
stridefill_status on(const char* operation, stridefill_queue* queue, const Call& call) noexcept {
  return sf::c::guarded(operation, [&] {
    std::optional<sf::DryRun>& dry_run = sf::c::required("queue", queue).dry_run;
    if (dry_run) {
      call(*dry_run);
    } else {
      call(queue->queue);
    }
  });
}

}  // namespace

stridefill_status stridefill_fill(stridefill_queue* queue, const stridefill_array* dst,
                                  const stridefill_value* value) {
  return on("fill", queue,
            [&](auto& q) { sf::fill(q, to_view("dst", dst), to_value("value", value)); });
}

stridefill_status stridefill_masked_fill(stridefill_queue* queue, const stridefill_array* dst,
                                         const stridefill_array* mask,
                                         const stridefill_value* value) {
  return on("masked_fill", queue, [&](auto& q) {
    sf::masked_fill(q, to_view("dst", dst), to_view("mask", mask), to_value("value", value));
  });
}

stridefill_status stridefill_masked_copy(stridefill_queue* queue, const stridefill_array* dst,
                                         const stridefill_array* mask, const stridefill_array* src,
                                         int32_t unselected) {
  return on("masked_copy", queue, [&](auto& q) {
    sf::masked_copy(q, to_view("dst", dst), to_view("mask", mask), to_view("src", src),
                    sf::c::to_unselected(unselected));
  });
}

stridefill_status stridefill_set_identity(stridefill_queue* queue, const stridefill_array* dst,
                                          const stridefill_identity* identity) {
  return on("set_identity", queue, [&](auto& q) {
    sf::set_identity(q, to_view("dst", dst), sf::c::to_identity(identity));
  });
}

stridefill_status stridefill_fill_halo(stridefill_queue* queue, const stridefill_array* dst,
                                       size_t count, const int64_t* low, const int64_t* high,
                                       const stridefill_value* value) {
  return on("fill_halo", queue, [&](auto& q) {
    sf::fill_halo(q, to_view("dst", dst), to_widths(low, count),
                  to_widths(high == nullptr ? low : high, count), to_value("value", value));
  });
}

stridefill_status stridefill_fill_indexed(stridefill_queue* queue, const stridefill_array* dst,
                                          const stridefill_array* indices,
                                          const stridefill_value* value,
                                          const stridefill_array* skipped) {
  return on("fill_indexed", queue, [&](auto& q) {
    const sf::View<void> array = to_view("dst", dst);
    const sf::View<void> list = to_view("indices", indices);
    if (skipped == nullptr) {
      sf::fill_indexed(q, array, list, to_value("value", value));
    } else {
      sf::fill_indexed(q, array, list, to_value("value", value), to_view("skipped", skipped));
    }
  });
}

stridefill_status stridefill_fill_halo_boundary(stridefill_queue* queue,
                                                const stridefill_array* dst, size_t count,
                                                const int64_t* low, const int64_t* high,
                                                const stridefill_boundary* boundary) {
  return on("fill_halo", queue, [&](auto& q) {
    sf::c::required("boundary", boundary);
    sf::fill_halo(q, to_view("dst", dst), to_widths(low, count),
                  to_widths(high == nullptr ? low : high, count), sf::c::to_boundary(boundary));
  });
}

stridefill_status stridefill_copy(stridefill_queue* queue, const stridefill_array* dst,
                                  const stridefill_array* src) {
  return on("copy", queue, [&](auto& q) { sf::copy(q, to_view("dst", dst), to_view("src", src)); });
}

stridefill_status stridefill_pack(stridefill_queue* queue, const stridefill_array* buffer,
                                  const stridefill_array* src, int32_t order) {
  return on("pack", queue, [&](auto& q) {
    sf::pack(q, to_view("buffer", buffer), to_view("src", src), sf::c::to_order(order));
  });
}

stridefill_status stridefill_unpack(stridefill_queue* queue, const stridefill_array* dst,
                                    const stridefill_array* buffer, int32_t order) {
  return on("unpack", queue, [&](auto& q) {
    sf::unpack(q, to_view("dst", dst), to_view("buffer", buffer), sf::c::to_order(order));
  });
}

stridefill_status stridefill_gather(stridefill_queue* queue, const stridefill_array* dst,
                                    const stridefill_array* src, const stridefill_array* indices,
                                    const stridefill_array* skipped) {
  return on("gather", queue, [&](auto& q) {
    const sf::View<void> to = to_view("dst", dst);
    const sf::View<void> from = to_view("src", src);
    const sf::View<void> list = to_view("indices", indices);
    if (skipped == nullptr) {
      sf::gather(q, to, from, list);
    } else {
      sf::gather(q, to, from, list, to_view("skipped", skipped));
    }
  });
}

stridefill_status stridefill_scatter(stridefill_queue* queue, const stridefill_array* dst,
                                     const stridefill_array* indices, const stridefill_array* src,
                                     const stridefill_array* skipped) {
  return on("scatter", queue, [&](auto& q) {
    const sf::View<void> to = to_view("dst", dst);
    const sf::View<void> list = to_view("indices", indices);
    const sf::View<void> from = to_view("src", src);
    if (skipped == nullptr) {
      sf::scatter(q, to, list, from);
    } else {
      sf::scatter(q, to, list, from, to_view("skipped", skipped));
    }
  });
}

stridefill_status stridefill_upload(stridefill_queue* queue, const stridefill_array* dst,
                                    const stridefill_array* src) {
  return sf::c::guarded("upload", [&] {
    sf::upload(sf::c::real_queue(queue), to_view("dst", dst), to_view("src", src));
  });
}

stridefill_status stridefill_download(stridefill_queue* queue, const stridefill_array* dst,
                                      const stridefill_array* src) {
  return sf::c::guarded("download", [&] {
    sf::download(sf::c::real_queue(queue), to_view("dst", dst), to_view("src", src));
  });
}
