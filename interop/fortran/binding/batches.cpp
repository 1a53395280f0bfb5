// The procedures of modules/batches.f90 other than those that record, which are in call.cpp.

#include <string>

#include "handles.hpp"
#include "options.hpp"
#include "values.hpp"

namespace stridefill::fortran {

RecordedBatch& to_batch(BatchArgument batch) {
  if (*batch == nullptr) refuse("batch", "is null; make it with sf_batch_create");
  return **batch;
}

extern "C" {

STRIDEFILL_API int stridefill_fortran_batch_create(RecordedBatch** batch, QueueArgument queue) {
  *batch = nullptr;
  return guarded("batch_create", [&] {
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): `guarded` handles it.
    *batch = new RecordedBatch{Batch(to_real_queue(queue)), {}};
  });
}

STRIDEFILL_API int stridefill_fortran_batch_prepare(BatchArgument batch) {
  return guarded("batch_prepare", [&] { to_batch(batch).batch.prepare(); });
}

STRIDEFILL_API int stridefill_fortran_batch_run(BatchArgument batch) {
  return guarded("batch_run", [&] { to_batch(batch).batch.run(); });
}

STRIDEFILL_API int stridefill_fortran_batch_size(BatchArgument batch, std::uint64_t* size) {
  *size = 0;
  return guarded("batch_size", [&] { *size = to_batch(batch).batch.size(); });
}

STRIDEFILL_API int stridefill_fortran_batch_launches(BatchArgument batch, std::uint64_t* launches) {
  *launches = 0;
  return guarded("batch_launches", [&] { *launches = to_batch(batch).batch.launches(); });
}

STRIDEFILL_API int stridefill_fortran_batch_set(BatchArgument batch, const Argument& entry,
                                                const Argument& value, int off_diagonal) {
  return guarded(off_diagonal != 0 ? "batch_set_off_diagonal" : "batch_set_value", [&] {
    RecordedBatch& recorded = to_batch(batch);
    const std::int64_t number = to_integer("entry", entry);
    if (number < 1 || static_cast<std::size_t>(number) > recorded.types.size()) {
      refuse("entry", "is " + std::to_string(number) + ", and the batch has entries 1 to " +
                          std::to_string(recorded.types.size()));
    }
    const auto index = static_cast<std::size_t>(number - 1);
    const Operand given = to_operand("value", value);
    const Value converted = to_value("value", given, recorded.types[index], /*has_channels=*/true);
    if (off_diagonal == 0) {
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
