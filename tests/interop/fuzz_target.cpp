// A libFuzzer target for validation and planning, through the C interface. It makes one call from
// the input, with hostile fields. A dry run and a batch must give it the same verdict. If all its
// operands lie in the arena it is also made for real, directly and as a batch, which must agree.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <utility>
#include <vector>

#include <stridefill.h>

namespace {

constexpr std::int64_t arena_size = 4096;
using Arena = std::vector<unsigned char>;

void require(bool holds, const char* promise) {
  if (holds) return;
  static_cast<void>(std::fprintf(stderr, "%s; last error: %s\n", promise, stridefill_last_error()));
  std::abort();
}

/// Hands out the input as fields, and zeros once it is spent.
class Input {
 public:
  Input(const std::uint8_t* data, std::size_t size) : next_(data), end_(data + size) {}

  std::int32_t byte() { return next_ == end_ ? 0 : *next_++; }

  /// Mostly from `first` to `last`; else small, near a power of two, or anything.
  std::int64_t number(std::int32_t first, std::int32_t last) {
    const std::int32_t choice = byte();
    if (choice < 250) return first + choice % (last - first + 1);
    if (choice < 252) return byte() - 128;
    std::uint64_t bits = 0;
    if (choice < 255) {
      bits = std::uint64_t{1} << (byte() % 64);
      bits += static_cast<std::uint64_t>(byte() % 5 - 2);
      return static_cast<std::int64_t>(choice == 254 ? 0 - bits : bits);
    }
    for (int i = 0; i < 8; ++i) bits = bits << 8 | static_cast<std::uint64_t>(byte());
    return static_cast<std::int64_t>(bits);
  }

  std::int32_t field(std::int32_t first, std::int32_t last) {
    return static_cast<std::int32_t>(number(first, last));
  }

  std::int32_t seldom() { return byte() > 224 ? 1 : 0; }

 private:
  const std::uint8_t* next_;
  const std::uint8_t* end_;
};

/// Unless the input says otherwise, the array has the shape of `like`.
stridefill_array read_array(Input& input, Arena& arena, const stridefill_array* like) {
  stridefill_array array{};
  array.struct_size = sizeof(array);
  array.data = input.byte() == 255 ? nullptr : arena.data();
  array.byte_offset = input.number(0, 249);
  if (input.seldom() == 0) array.byte_offset = (array.byte_offset & 255) * 16;
  array.type = input.field(STRIDEFILL_OPAQUE, STRIDEFILL_F8_E5M2);
  array.element_size = static_cast<std::size_t>(input.number(1, 24));
  array.memory = input.field(0, 0);
  array.stride_unit = input.field(0, 2);
  const bool has_own_shape = like == nullptr || input.seldom() != 0;
  array.rank = has_own_shape ? input.field(0, 4) : like->rank;
  for (int axis = 0; axis < std::min(array.rank, STRIDEFILL_MAX_RANK); ++axis) {
    array.extents[axis] = has_own_shape ? input.number(1, 6) : like->extents[axis];
    array.strides[axis] = array.stride_unit == 0 ? 0 : input.number(-20, 60);
    array.along[axis] = input.field(0, 3);
  }
  array.has_channels = input.seldom();
  array.channel_axis = input.field(0, 3);
  array.inverted = input.seldom();
  array.has_along = input.seldom();
  array.negated = input.seldom();
  // One of the marks that few calls take.
  const std::int32_t mark = input.byte();
  array.skipping = mark >= 220 && mark < 228 ? 1 : 0;
  array.exclusive = mark >= 228 && mark < 232 ? 1 : 0;
  array.converted = mark >= 232 && mark < 244 ? 1 : 0;
  array.accumulating = mark >= 244 ? 1 : 0;
  if (array.accumulating != 0) array.op = input.field(0, 2);
  array.read_only = input.byte() == 255 ? 1 : 0;
  array.has_device = input.seldom();
  array.device = input.field(0, 1);
  return array;
}

/// Now and then takes a part of the array. A refusal must leave it as it was.
void take_part(Input& input, stridefill_array& array) {
  if (input.seldom() == 0) return;
  const stridefill_array before = array;
  const std::int32_t choice = input.byte() % 3;
  const std::int32_t axis = input.field(0, 2);
  std::array<std::int64_t, STRIDEFILL_MAX_RANK> numbers{};
  for (std::size_t i = 0; i < 3; ++i) numbers[i] = input.number(-1, 4);
  stridefill_status status = STRIDEFILL_SUCCESS;
  if (choice == 0) {
    status = stridefill_array_slice(&array, axis, numbers[0], numbers[1], numbers[2]);
  } else if (choice == 1) {
    status = stridefill_array_reshape(&array, static_cast<std::size_t>(axis), numbers.data());
  } else {
    status = stridefill_array_diagonal(&array, axis, input.field(0, 2), numbers[0]);
  }
  constexpr std::size_t without_padding = offsetof(stridefill_array, device) + sizeof array.device;
  const bool is_unchanged = std::memcmp(static_cast<const void*>(&array),
                                        static_cast<const void*>(&before), without_padding) == 0;
  require(
      status == STRIDEFILL_SUCCESS || (status == STRIDEFILL_ERROR_INVALID_ARGUMENT && is_unchanged),
      "a refused part leaves the array alone");
}

/// The number of elements, or 0 if it is absurd.
std::int64_t count_of(const stridefill_array& array) {
  std::int64_t count = 1;
  for (int axis = 0; axis < std::min(array.rank, STRIDEFILL_MAX_RANK); ++axis) {
    if (__builtin_mul_overflow(count, array.extents[axis], &count)) return 0;
  }
  return count;
}

/// A boundary, with the sides and channels that it points at.
class Rules {
 public:
  Rules() = default;
  Rules(const Rules&) = delete;
  Rules& operator=(const Rules&) = delete;

  void read(Input& input, int rank, const stridefill_value* value, const stridefill_array* array) {
    array_ = array;
    for (std::int32_t& channel : channels_) channel = input.field(0, 2);
    boundary_.struct_size = sizeof(boundary_);
    boundary_.all = read_side(input, value);
    const int axes =
        input.seldom() != 0 ? STRIDEFILL_MAX_RANK : std::min(rank, STRIDEFILL_MAX_RANK);
    for (int axis = 0; axis < axes; ++axis) {
      boundary_.low[axis] = read_side(input, value);
      boundary_.high[axis] = read_side(input, value);
      boundary_.on_nodes[axis] = input.seldom();
    }
    boundary_.without_corners = input.seldom();
  }

  const stridefill_boundary* get() const { return &boundary_; }
  bool has_array() const {
    return std::any_of(sides_.begin(), sides_.end(),
                       [](const stridefill_side& side) { return side.array != nullptr; });
  }

 private:
  const stridefill_side* read_side(Input& input, const stridefill_value* value) {
    if (input.byte() < 64) return nullptr;
    stridefill_side& side = sides_[used_++];
    side.struct_size = sizeof(side);
    side.kind = input.field(STRIDEFILL_SIDE_SKIP, STRIDEFILL_SIDE_PERIODIC);
    const std::int32_t computes = input.byte();
    if (computes >= 248) side.kind = STRIDEFILL_SIDE_DIRICHLET + computes % 2;
    side.plus = computes >= 244 && computes < 248 ? 1 : 0;
    side.outward = computes >= 240 && computes < 244 ? 1 : 0;
    if (side.kind == STRIDEFILL_SIDE_CONSTANT || computes >= 244) {
      if (input.seldom() != 0) {
        side.array = array_;
      } else {
        side.value = value;
      }
    }
    const std::int32_t signs = input.byte();
    if (signs >= 248) {
      side.negated_channels = channels_.data();
      side.negated_count = static_cast<std::size_t>(1 + signs % 2);
    } else if (signs >= 240) {
      side.negating = 1;
    }
    return &side;
  }

  const stridefill_array* array_ = nullptr;
  stridefill_boundary boundary_{};
  std::array<stridefill_side, 1 + 2 * STRIDEFILL_MAX_RANK> sides_{};
  std::size_t used_ = 0;
  std::array<std::int32_t, 2> channels_{};
};

/// Whether an accepted array has few elements, all in the arena.
bool fits_arena(const stridefill_array& array) {
  constexpr double wide = sizeof(long double);
  // By the constant of the type.
  constexpr std::array<double, 21> sizes = {0, 0, 1, 1, 2,    4, 8,  1,        2, 4, 8,
                                            2, 2, 4, 8, wide, 8, 16, 2 * wide, 1, 1};
  const double size = array.type == STRIDEFILL_OPAQUE ? static_cast<double>(array.element_size)
                                                      : sizes[static_cast<std::size_t>(array.type)];
  double low = static_cast<double>(array.byte_offset);
  double high = low + size;
  double count = 1;
  for (int axis = array.rank - 1; axis >= 0; --axis) {
    const double extent = std::max(static_cast<double>(array.extents[axis]), 1.0);
    const double step = array.stride_unit == 0 ? count : static_cast<double>(array.strides[axis]);
    const double reach = step * (extent - 1) * (array.stride_unit == 2 ? 1 : size);
    (reach < 0 ? low : high) += reach;
    count *= extent;
  }
  return low >= 0 && high <= arena_size && count <= arena_size;
}

enum class Operation {
  fill,
  masked_fill,
  masked_copy,
  identity,
  halo,
  indexed,
  boundary,
  reduction,
  copy,
  pack,
  unpack,
  gather,
  scatter,
  upload,
  download
};
constexpr int operation_count = 15;

class Call {
 public:
  Call(Input& input, Arena& arena)
      : operation_(static_cast<Operation>(input.byte() % operation_count)) {
    dst_ = read_array(input, arena, nullptr);
    take_part(input, dst_);
    read_value(input);
    read_inputs(input, arena);
    choice_ = input.field(0, 1);
    identity_ = {sizeof(identity_),
                 input.seldom() != 0 ? nullptr : &value_,
                 input.seldom() != 0 ? &value_ : nullptr,
                 input.number(-3, 3),
                 input.field(0, 2),
                 input.seldom(),
                 input.field(0, 3),
                 input.field(0, 3)};
    count_ = static_cast<std::size_t>(input.seldom() != 0 ? input.number(0, 8) : dst_.rank);
    const std::int32_t widest =
        is_any({Operation::boundary, Operation::reduction}) && input.seldom() == 0 ? 1 : 3;
    for (std::int64_t& width : widths_) width = input.number(0, widest);
    rules_.read(input, dst_.rank, &value_, &src_);
  }

  Operation operation() const { return operation_; }

  /// On the host a transfer is a copy, so it is planned and recorded as one.
  bool is_transfer() const { return is_any({Operation::upload, Operation::download}); }

  /// Unlike a copy, a transfer looks at the kind of memory of an empty array too.
  bool is_wrong_only_as_transfer() const {
    const std::int32_t kind = (operation_ == Operation::upload ? src_ : dst_).memory;
    const bool is_on_host = kind == STRIDEFILL_MEMORY_HOST || kind == STRIDEFILL_MEMORY_SHARED;
    return is_transfer() && (!is_on_host || dst_.accumulating != 0);
  }

  bool fits() const {
    const bool selects = has_indices() || is_any({Operation::masked_fill, Operation::masked_copy});
    const bool has_source = operation_ == Operation::masked_copy || operation_ >= Operation::copy ||
                            (operation_ == Operation::boundary && rules_.has_array());
    return fits_arena(dst_) && (!selects || fits_arena(selector_)) &&
           (!has_source || fits_arena(src_));
  }

  stridefill_status plan(stridefill_queue* dry_run) const {
    return is_transfer() ? stridefill_copy(dry_run, &dst_, &src_) : make(dry_run);
  }

  stridefill_status make(stridefill_queue* q) const {
    switch (operation_) {
      case Operation::fill:
        return stridefill_fill(q, &dst_, &value_);
      case Operation::masked_fill:
        return stridefill_masked_fill(q, &dst_, &selector_, &value_);
      case Operation::masked_copy:
        return stridefill_masked_copy(q, &dst_, &selector_, &src_, choice_);
      case Operation::identity:
        return stridefill_set_identity(q, &dst_, &identity_);
      case Operation::halo:
        return stridefill_fill_halo(q, &dst_, count_, widths_.data(), &widths_[8], &value_);
      case Operation::indexed:
        return stridefill_fill_indexed(q, &dst_, &selector_, &value_, nullptr);
      case Operation::boundary:
        return stridefill_fill_halo_boundary(q, &dst_, count_, widths_.data(), &widths_[8],
                                             rules_.get());
      case Operation::reduction:
        return stridefill_reduce_halo(q, &dst_, count_, widths_.data(), &widths_[8], rules_.get(),
                                      choice_);
      case Operation::pack:
        return stridefill_pack(q, &dst_, &src_, choice_);
      case Operation::unpack:
        return stridefill_unpack(q, &dst_, &src_, choice_);
      case Operation::gather:
        return stridefill_gather(q, &dst_, &src_, &selector_, nullptr);
      case Operation::scatter:
        return stridefill_scatter(q, &dst_, &selector_, &src_, nullptr);
      case Operation::copy:
        return stridefill_copy(q, &dst_, &src_);
      case Operation::upload:
        return stridefill_upload(q, &dst_, &src_);
      case Operation::download:
        return stridefill_download(q, &dst_, &src_);
    }
    std::abort();
  }

  stridefill_status record(stridefill_batch* b) const {
    switch (operation_) {
      case Operation::fill:
        return stridefill_batch_fill(b, &dst_, &value_);
      case Operation::masked_fill:
        return stridefill_batch_masked_fill(b, &dst_, &selector_, &value_);
      case Operation::masked_copy:
        return stridefill_batch_masked_copy(b, &dst_, &selector_, &src_, choice_);
      case Operation::identity:
        return stridefill_batch_set_identity(b, &dst_, &identity_);
      case Operation::halo:
        return stridefill_batch_fill_halo(b, &dst_, count_, widths_.data(), &widths_[8], &value_);
      case Operation::indexed:
        return stridefill_batch_fill_indexed(b, &dst_, &selector_, &value_);
      case Operation::boundary:
        return stridefill_batch_fill_halo_boundary(b, &dst_, count_, widths_.data(), &widths_[8],
                                                   rules_.get());
      case Operation::reduction:
        return stridefill_batch_reduce_halo(b, &dst_, count_, widths_.data(), &widths_[8],
                                            rules_.get(), choice_);
      case Operation::pack:
        return stridefill_batch_pack(b, &dst_, &src_, choice_);
      case Operation::unpack:
        return stridefill_batch_unpack(b, &dst_, &src_, choice_);
      case Operation::gather:
        return stridefill_batch_gather(b, &dst_, &src_, &selector_);
      case Operation::scatter:
        return stridefill_batch_scatter(b, &dst_, &selector_, &src_);
      case Operation::copy:
      case Operation::upload:
      case Operation::download:
        return stridefill_batch_copy(b, &dst_, &src_);
    }
    std::abort();
  }

  bool has_indices() const {
    return is_any({Operation::indexed, Operation::gather, Operation::scatter});
  }

 private:
  bool is_any(std::initializer_list<Operation> operations) const {
    return std::find(operations.begin(), operations.end(), operation_) != operations.end();
  }

  void read_value(Input& input) {
    value_.struct_size = sizeof(value_);
    value_.data = scalars_.data();
    value_.type = input.seldom() != 0 ? input.field(1, STRIDEFILL_F8_E5M2) : dst_.type;
    value_.element_size = input.seldom() != 0 ? 8 : dst_.element_size;
    value_.channels = static_cast<std::size_t>(input.seldom() != 0 ? input.number(1, 6) : 0);
    value_.saturate = input.seldom();
    for (std::size_t i = 0; i < 16; ++i) scalars_[i] = static_cast<unsigned char>(input.byte());
  }

  /// Unless the input says otherwise, the selector and the source suit the destination.
  void read_inputs(Input& input, Arena& arena) {
    stridefill_array list{};
    list.rank = 1;
    list.extents[0] = has_indices() ? dst_.extents[0] : count_of(dst_);
    selector_ = read_array(input, arena, has_indices() ? &list : &dst_);
    if (has_indices() && input.seldom() == 0) selector_.type = STRIDEFILL_I32 + input.byte() % 2;

    const bool has_buffer = is_any({Operation::pack, Operation::unpack});
    src_ = read_array(input, arena, has_buffer ? &list : &dst_);
    if (input.seldom() == 0) {
      src_.type = dst_.type;
      src_.element_size = dst_.element_size;
    }
    if (operation_ == Operation::pack) std::swap(dst_, src_);
  }

  Operation operation_;
  stridefill_array dst_{}, selector_{}, src_{};
  stridefill_value value_{};
  stridefill_identity identity_{};
  Rules rules_;
  std::int32_t choice_ = 0;  ///< Of what unselected elements get, or of the order in a buffer.
  std::size_t count_ = 0;
  std::array<std::int64_t, 16> widths_{};
  /// Room for the most channels of the largest element.
  std::vector<unsigned char> scalars_ = std::vector<unsigned char>(std::size_t{256} * 256);
};

/// Mostly zeros, so that masks are mixed and some indices are in range.
const Arena& fresh_arena() {
  static const Arena fresh = [] {
    Arena arena(arena_size);
    for (std::size_t i = 0; i < arena.size(); i += 8) arena[i] = static_cast<unsigned char>(i % 5);
    return arena;
  }();
  return fresh;
}

}  // namespace

/// How many inputs were refused, planned only, and made for real.
std::array<long, 3> fuzz_outcomes;
/// How often each operation was made for real.
std::vector<long> fuzz_operations(operation_count);

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  stridefill_queue* queue = nullptr;
  stridefill_queue* dry_run = nullptr;
  stridefill_batch* batch = nullptr;
  require(stridefill_queue_create("host", &queue) == STRIDEFILL_SUCCESS &&
              stridefill_dry_run_create(queue, &dry_run) == STRIDEFILL_SUCCESS &&
              stridefill_batch_create(queue, &batch) == STRIDEFILL_SUCCESS,
          "the host's handles can be made");
  Arena arena = fresh_arena();
  Input input(data, size);
  const Call call(input, arena);

  stridefill_status verdict = call.plan(dry_run);
  require(call.record(batch) == verdict, "a batch gives a dry run's verdict");
  if (call.is_wrong_only_as_transfer()) verdict = STRIDEFILL_ERROR_INVALID_ARGUMENT;
  if (verdict != STRIDEFILL_SUCCESS) {
    ++fuzz_outcomes[0];
    require(verdict == STRIDEFILL_ERROR_INVALID_ARGUMENT, "a wrong call is an invalid argument");
    require(call.make(queue) == verdict, "a queue refuses what a dry run refuses");
    require(std::strncmp(stridefill_last_error(), "stridefill::", 12) == 0, "the message is ours");
  } else {
    require(stridefill_batch_prepare(batch) == STRIDEFILL_SUCCESS, "an accepted call is planned");
  }
  require(arena == fresh_arena(), "refusing and planning write nothing");

  if (verdict == STRIDEFILL_SUCCESS && call.fits()) {
    ++fuzz_outcomes[2];
    const stridefill_status made = call.make(queue);
    if (made == STRIDEFILL_SUCCESS) ++fuzz_operations[static_cast<std::size_t>(call.operation())];
    // A dry run reads no index.
    require(made == STRIDEFILL_SUCCESS || (call.has_indices() && arena == fresh_arena()),
            "a queue takes what a dry run takes");
    const Arena direct = arena;
    std::copy(fresh_arena().begin(), fresh_arena().end(), arena.begin());
    require(stridefill_batch_run(batch) == made, "a prepared batch runs if the call does");
    // Where a scatter's index repeats, either candidate may win.
    require(arena == direct || call.operation() == Operation::scatter,
            "a batch writes what the call writes");
  } else if (verdict == STRIDEFILL_SUCCESS) {
    ++fuzz_outcomes[1];
  }
  stridefill_batch_destroy(batch);
  stridefill_queue_destroy(dry_run);
  stridefill_queue_destroy(queue);
  return 0;
}
