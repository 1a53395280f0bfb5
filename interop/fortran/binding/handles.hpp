/// \file
/// What the module's `sf_queue` and `sf_batch` point at.
#pragma once

#include <vector>

#include <stridefill/batch.hpp>

#include "interop/c/handles.hpp"
#include "types.hpp"

namespace stridefill::fortran {

/// An `sf_queue`, by reference. Null if it is absent.
using QueueArgument = stridefill_queue* const*;

/// The C interface's queue behind the argument, or the host's if that is absent.
stridefill_queue& to_queue(QueueArgument queue);
/// The same, for work that a dry run cannot stand in for.
STRIDEFILL_EXPORT const Queue& to_real_queue(QueueArgument queue);

struct RecordedBatch {
  Batch batch;
  /// The type that each entry writes, against which a new value is checked.
  std::vector<Type> types;
};

/// An `sf_batch`, by reference.
using BatchArgument = RecordedBatch* const*;

RecordedBatch& to_batch(BatchArgument batch);

}  // namespace stridefill::fortran
