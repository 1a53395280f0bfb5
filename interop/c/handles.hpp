/// \file
/// What the C interface's opaque handles hold.
#pragma once

#include <optional>

#include <stridefill.h>
#include <stridefill/batch.hpp>
#include <stridefill/buffer.hpp>
#include <stridefill/dry_run.hpp>

#include "status.hpp"

// NOLINTBEGIN(readability-identifier-naming): the C header names these.
struct stridefill_queue {
  stridefill::Queue queue;
  std::optional<stridefill::DryRun> dry_run = std::nullopt;
};

struct stridefill_buffer {
  stridefill::Buffer<unsigned char> buffer;
};

struct stridefill_batch {
  stridefill::Batch batch;
};
// NOLINTEND(readability-identifier-naming)

namespace stridefill::c {

/// Puts what `make` returns on the heap, or leaves `*handle` null.
template <class Handle, class Make>
stridefill_status create(const char* operation, Handle** handle, const Make& make) noexcept {
  return guarded(operation, [&] {
    required("the place for the new handle", handle) = nullptr;
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): `guarded` handles it.
    *handle = new Handle(make());
  });
}

/// The queue behind a handle, for work that a dry run cannot stand in for.
inline const Queue& real_queue(const stridefill_queue* queue) {
  if (required("queue", queue).dry_run) throw BadArgument("queue is a dry run");
  return queue->queue;
}

}  // namespace stridefill::c
