#include "run.hpp"

#include <algorithm>
#include <map>

#include "core/launch/backend.hpp"

namespace stridefill::mpi {
namespace {

using std::int64_t;
using std::size_t;

/// Lets a GPU move every parcel in its widest words, at the cost of a gap of up to 15 bytes.
constexpr int64_t parcel_alignment = 16;

int64_t round_up(int64_t bytes, int64_t unit) noexcept { return (bytes + unit - 1) / unit * unit; }

/// A tag for this choice of fields: the number with a bit set for each, modulo a prime. Choices
/// among the first 14 fields all get different tags, and larger ones nearly always do.
int tag_of(const std::vector<RunField>& fields) noexcept {
  constexpr int prime = 32749;  // The largest below `farewell_tag`.
  int tag = 0;
  int bit = 1;
  size_t place = 0;
  for (const RunField& field : fields) {
    for (; place < field.index; ++place) bit = 2 * bit % prime;
    tag = (tag + bit) % prime;
  }
  return tag;
}

View<void> part_of(View<void> array, const Box& box) {
  for (size_t axis = 0; axis < box.size(); ++axis) {
    array = array.slice(static_cast<int>(axis), box[axis].first, box[axis].first + box[axis].count);
  }
  return array;
}

/// An array of the shape of `cells` that lies densely at `memory`, with its axes in `order`.
View<void> dense_like(const View<void>& cells, const Memory& memory,
                      const std::vector<int>& order) {
  Descriptor dense = cells.descriptor();
  dense.memory = memory;
  auto stride = static_cast<int64_t>(dense.element.size);
  for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
    dense.byte_strides[*axis] = stride;
    stride *= dense.extents[*axis];
  }
  return View<void>(dense);
}

View<void> unmarked(const View<void>& array) {
  Descriptor descriptor = array.descriptor();
  descriptor.channel_axis = -1;
  return View<void>(descriptor);
}

/// Records a copy in which the signs of some channels change. Neighbouring channels that are
/// treated alike share an entry.
void copy_with_signs(Batch& batch, const View<void>& to, const View<void>& from,
                     const Signs& signs) {
  if (signs.empty()) {
    batch.copy(to, from);
    return;
  }
  for (auto first = signs.begin(); first != signs.end();) {
    const auto last = std::find(first, signs.end(), 1 - *first);
    const auto those_of = [&](const View<void>& array) {
      if (signs.size() == 1) return array;
      return array.slice(array.rank() - 1, first - signs.begin(), last - signs.begin());
    };
    batch.copy(those_of(to), *first != 0 ? negated(those_of(from)) : those_of(from));
    first = last;
  }
}

int64_t end_of(const std::vector<Message>& messages) noexcept {
  return messages.empty() ? 0 : messages.back().offset + messages.back().bytes;
}

size_t total_bytes(const std::vector<Message>& messages) noexcept {
  int64_t bytes = 0;
  for (const Message& message : messages) bytes += message.bytes;
  return static_cast<size_t>(bytes);
}

}  // namespace

BufferLayout::BufferLayout(const std::vector<RunField>& fields,
                           std::vector<Parcel> Route::*direction) {
  std::map<int, std::vector<Placed>> by_rank;
  for (const RunField& field : fields) {
    for (const Parcel& parcel : field.route->*direction) {
      by_rank[parcel.rank].push_back({&field, &parcel, 0});
    }
  }
  for (const auto& [rank, listed] : by_rank) {
    const int64_t start = bytes;
    for (Placed placed : listed) {
      placed.offset = round_up(bytes, parcel_alignment);
      bytes = placed.offset + placed.parcel->bytes;
      parcels.push_back(placed);
    }
    messages.push_back({rank, start, bytes - start});
    bytes = round_up(bytes, message_alignment);
  }
}

Run::Run(const Queue& queue, MPI_Comm communicator, const Buffers& buffers,
         const std::vector<RunField>& fields)
    : Run(queue, communicator, buffers, fields, BufferLayout(fields, &Route::sent),
          BufferLayout(fields, &Route::received)) {}

Run::Run(const Queue& queue, MPI_Comm communicator, const Buffers& buffers,
         const std::vector<RunField>& fields, const BufferLayout& sent,
         const BufferLayout& received)
    : queue_(queue),
      buffers_(buffers),
      sent_(sent.messages),
      received_(received.messages),
      packing_(queue),
      unpacking_(queue),
      requests_(
          std::make_shared<Requests>(communicator, tag_of(fields), buffers, sent_, received_)) {
  for (const auto& [field, parcel, offset] : sent.parcels) {
    const View<void> cells = part_of(unmarked(field->array), parcel->box);
    packing_.copy(dense_like(cells, buffers.outgoing.for_kernels(offset), parcel->memory_order),
                  cells);
  }
  for (const auto& [field, parcel, offset] : received.parcels) {
    const View<void> cells = part_of(unmarked(field->array), parcel->box);
    copy_with_signs(unpacking_, cells,
                    dense_like(cells, buffers.incoming.for_kernels(offset), parcel->memory_order),
                    parcel->negated);
  }
  for (const RunField& field : fields) {
    for (const RuleCall& call : field.route->rule_calls) {
      unpacking_.fill_halo(part_of(field.array, call.box), call.widths[low], call.widths[high],
                           call.rules);
    }
  }
  packing_.prepare();
  unpacking_.prepare();
}

void Run::pack() {
  if (sent_.empty() && received_.empty()) return;
  packing_.run();
  buffers_.outgoing.enqueue_to_mpi(queue_, end_of(sent_));
  // This also waits for the last run's unpacking, which reads the buffer that MPI is about to fill.
  detail::wait_for(queue_);
}

void Run::unpack() {
  buffers_.incoming.enqueue_to_kernels(queue_, end_of(received_));
  unpacking_.run();
}

HaloExchange::Costs Run::costs() {
  return {sent_.size(), total_bytes(sent_), total_bytes(received_), packing_.launches(),
          unpacking_.launches()};
}

}  // namespace stridefill::mpi
