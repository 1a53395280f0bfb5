// The procedures of modules/batches.f90 other than those that record, which are in call.cpp.

#include <string>

#include "handles.hpp"
#include "options.hpp"

namespace stridefill::fortran {

RecordedBatch& to_batch(BatchArgument batch) {
  if (*batch == nullptr) refuse("batch", "is null; make it with sf_batch_create");
  return **batch;
}

extern "C" {

STRIDEFILL_API void stridefill_fortran_batch_create(RecordedBatch** batch, QueueArgument queue,
                                                    Argument stat, Argument errmsg) {
  *batch = nullptr;
  guarded("batch_create", stat, errmsg, [&] {
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): `guarded` handles it.
    *batch = new RecordedBatch{Batch(to_real_queue(queue)), {}};
  });
}

STRIDEFILL_API void stridefill_fortran_batch_prepare(BatchArgument batch, Argument stat,
                                                     Argument errmsg) {
  guarded("batch_prepare", stat, errmsg, [&] { to_batch(batch).batch.prepare(); });
}

STRIDEFILL_API void stridefill_fortran_batch_run(BatchArgument batch, Argument stat,
                                                 Argument errmsg) {
  guarded("batch_run", stat, errmsg, [&] { to_batch(batch).batch.run(); });
}

STRIDEFILL_API std::int64_t stridefill_fortran_batch_size(BatchArgument batch, Argument stat,
                                                          Argument errmsg) {
  std::size_t size = 0;
  guarded("batch_size", stat, errmsg, [&] { size = to_batch(batch).batch.size(); });
  return static_cast<std::int64_t>(size);
}

STRIDEFILL_API std::int64_t stridefill_fortran_batch_launches(BatchArgument batch, Argument stat,
                                                              Argument errmsg) {
  std::size_t launches = 0;
  guarded("batch_launches", stat, errmsg, [&] { launches = to_batch(batch).batch.launches(); });
  return static_cast<std::int64_t>(launches);
}

/// One of `value` and `off_diagonal` is present.
STRIDEFILL_API void stridefill_fortran_batch_set_value(BatchArgument batch, Argument entry,
                                                       Argument value, Argument off_diagonal,
                                                       Argument stat, Argument errmsg) {
  guarded(value != nullptr ? "batch_set_value" : "batch_set_off_diagonal", stat, errmsg, [&] {
    RecordedBatch& recorded = to_batch(batch);
    const std::int64_t number = to_integer("entry", entry);
    if (number < 1 || static_cast<std::size_t>(number) > recorded.types.size()) {
      refuse("entry", "is " + std::to_string(number) + ", and the batch has entries 1 to " +
                          std::to_string(recorded.types.size()));
    }
    const auto index = static_cast<std::size_t>(number - 1);
    const Operand given = to_operand("value", value != nullptr ? *value : *off_diagonal);
    const Value converted = to_value("value", given, recorded.types[index], /*has_channels=*/true);
    if (value != nullptr) {
      recorded.batch.set_value({index}, converted);
    } else {
      recorded.batch.set_off_diagonal({index}, converted);
    }
  });
}

STRIDEFILL_API void stridefill_fortran_batch_destroy(RecordedBatch** batch) {
  delete *batch;
  *batch = nullptr;
}

}  // extern "C"
}  // namespace stridefill::fortran
