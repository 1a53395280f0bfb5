#include <stridefill.h>

#include "arguments.hpp"
#include "handles.hpp"

namespace sf = stridefill;
using sf::c::required;
using sf::c::to_value;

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
