// Offsets beyond 4 GiB and more than 2^32 elements, checked in windows.

#include <unistd.h>

#include <algorithm>
#include <array>
#include <functional>
#include <optional>

#include "harness/backend_test.hpp"
#include "harness/mapping.hpp"
#include "harness/oracle.hpp"

namespace stridefill::test {
namespace {

constexpr std::int64_t mebi = 1 << 20;
constexpr std::int64_t two_to_32 = 1LL << 32;

/// Gigabytes of a queue's memory. On the host only what has been written with `write` is real:
/// all the other addresses show the same few megabytes.
class Expanse {
 public:
  Expanse(const Queue& queue, std::int64_t bytes) {
    if (!runs_on_host(queue.backend_name())) {
      memory = buffer_.emplace(queue, IndexList{bytes}).view().descriptor().memory;
      return;
    }
    real_.resize(static_cast<std::size_t>(bytes / mebi + 1));
    mapping_ = reserve_addresses(real_.size() * mebi);
    memory.handle = mapping_.get();
    const int file = memfd_create("expanse", 0);
    if (ftruncate(file, mebi) != 0) throw std::system_error(errno, std::generic_category());
    for (std::size_t i = 0; i < real_.size(); ++i) map_over(mapping_.get() + i * mebi, mebi, file);
    close(file);
  }

  void write(std::int64_t offset, const unsigned char* bytes, std::size_t count) {
    const auto first = static_cast<std::size_t>(offset);
    if (buffer_) return buffer_->upload(bytes, count, first);
    for (std::size_t i = first / mebi; i <= (first + count - 1) / mebi; ++i) {
      if (!real_[i]) map_over(mapping_.get() + i * mebi, mebi);
      real_[i] = true;
    }
    std::copy_n(bytes, count, mapping_.get() + offset);
  }

  void read(std::int64_t offset, unsigned char* bytes, std::size_t count) const {
    if (buffer_) return buffer_->download(bytes, count, static_cast<std::size_t>(offset));
    std::copy_n(mapping_.get() + offset, count, bytes);
  }

  Memory memory;

 private:
  std::optional<Buffer<unsigned char>> buffer_;
  std::shared_ptr<unsigned char> mapping_;
  std::vector<bool> real_;
};

class LargeTest : public BackendTest {
 protected:
  /// Skips the test, and returns false, if the device has no room.
  bool allocate(std::optional<Expanse>& expanse, std::int64_t bytes) {
    try {
      expanse.emplace(queue, bytes);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::out_of_memory) throw;
      [&] { GTEST_SKIP() << error.what(); }();
    }
    return expanse.has_value();
  }
};

/// Plays a small scene whose arrays each have three slices, with the slices far apart. Only the
/// buffer of a pack or an unpack, which is longer, stays in one piece.
class FarOffsets : public LargeTest {
 protected:
  /// Slice `i` of allocation `a` lies at `first + i * stride + a * mebi`.
  void play(Expanse& expanse, Scene scene, std::int64_t first, std::int64_t stride, Way way) {
    const std::vector<Bytes> expected = oracle(scene.steps, scene.allocations);
    std::vector<Bytes> actual = scene.allocations;
    Step& step = scene.steps[0];
    const std::array<Array*, 3> arrays = {&step.destination, &step.selector, &step.source};
    const auto is_sliced = [](const Array* array) { return array->extents[0] == 3; };
    const auto each_slice = [&](const auto& transfer) {
      for (std::size_t a = 0; a < actual.size(); ++a) {
        const std::size_t slices = is_sliced(arrays[a]) ? 3 : 1;
        const std::size_t bytes = actual[a].size() / slices;
        for (std::size_t i = 0; i < slices; ++i) {
          transfer(
              first + static_cast<std::int64_t>(i) * stride + static_cast<std::int64_t>(a) * mebi,
              &actual[a][i * bytes], bytes);
        }
      }
    };
    Places places(3, expanse.memory);
    for (Array* array : arrays) {
      places[array->allocation].byte_offset +=
          first + static_cast<std::int64_t>(array->allocation) * mebi;
      if (is_sliced(array)) array->byte_strides[0] = stride;
    }
    each_slice([&](auto... range) { expanse.write(range...); });
    Batch batch(queue);
    if (way == Way::as_batch) {
      record(batch, step, places);
      batch.run();
    } else {
      call(queue, step, places);
    }
    each_slice([&](auto... range) { expanse.read(range...); });
    EXPECT_EQ(difference(queue, scene, places, expected, actual), "");
  }
};

STRIDEFILL_ON_EVERY_BACKEND(FarOffsets);

Scene three_slices(Operation operation, std::int64_t size, const Layout& layout) {
  Scene scene(1);
  scene.guard_bytes = 0;
  const Layout buffer = row_major({count_of(layout.extents)});
  Step& step = scene.add_step(
      operation,
      scene.add_array(element_of_size(size), operation == Operation::pack ? buffer : layout));
  if (has_index_list(operation)) {
    step.selector = scene.add_array(element_of<int>(), row_major({3}));
    for (const std::int64_t i : {0, 1, 2}) scene.write_integer(step.selector, 4 * i, 2 - 2 * i);
    step.selector.skipping = true;
  } else {
    step.selector = scene.add_mask(element_of_size(1), row_major(layout.extents), MaskKind::random);
  }
  // Against a destination in the other order, this source is transposed.
  Layout source = row_major(layout.extents);
  if (operation == Operation::pack) source = layout;
  if (operation == Operation::unpack) source = buffer;
  step.source = scene.add_array(step.destination.element, source);
  step.row_axis = 0;
  step.low_widths = step.high_widths = {1, 1, 2};
  step.walls.resize(3);
  step.walls[0].low.rule = step.walls[1].high.rule = Rule::periodic;
  step.walls[0].high.rule = step.walls[2].low.rule = Rule::mirror;
  return scene;
}

TEST_P(FarOffsets, EveryOperationReachesBeyond4GiB) {
  // Twice this is a little over 2^32, so that a wrapped offset lands on another operand.
  constexpr std::int64_t far = two_to_32 / 2 + mebi / 2;
  std::optional<Expanse> expanse;
  if (!allocate(expanse, 2 * far + 4 * mebi)) return;
  const Numbers extents = {3, 70, 66};
  for (const Operation operation : all_operations) {
    for (const std::int64_t size : {1, 3, 8}) {
      for (const Layout& layout : {row_major(extents), dense(extents, {0, 2, 1})}) {
        const Scene scene = three_slices(operation, size, layout);
        for (const Way way : {Way::one_by_one, Way::as_batch}) {
          play(*expanse, scene, 0, far, way);
          play(*expanse, scene, 2 * far, -far, way);
          play(*expanse, scene, 2 * far, mebi / 4, way);
        }
        if (HasFailure()) return;
      }
    }
  }
}

TEST_P(FarOffsets, ArithmeticReachesBeyond4GiB) {
  constexpr std::int64_t far = two_to_32 / 2 + mebi / 2;
  std::optional<Expanse> expanse;
  if (!allocate(expanse, 2 * far + 4 * mebi)) return;
  const Numbers extents = {3, 70, 66};
  for (const Operation operation :
       {Operation::copy, Operation::unpack, Operation::scatter, Operation::fill_boundary}) {
    for (const bool accumulates : {false, true}) {
      for (const Layout& layout : {row_major(extents), dense(extents, {0, 2, 1})}) {
        // Fresh memory holds finite numbers. The sums of whole ones are exact.
        Scene scene = three_slices(operation, 8, layout);
        Step& step = scene.steps[0];
        if (accumulates) {
          step.accumulates = Op::sum;
        } else if (operation == Operation::fill_boundary) {
          step.destination.element = element_of<double>();
          step.walls[0].high.formula = Formula::dirichlet;
          step.walls[0].high.array = step.source;
          step.walls[0].high.array->element = element_of<double>();
          step.walls[0].high.array->extents[0] = 1;
        } else if (operation != Operation::scatter) {
          step.destination.element = element_of<double>();
          step.source.element = element_of<float>();
          step.source.converted = true;
        }
        for (const Way way : {Way::one_by_one, Way::as_batch}) {
          play(*expanse, scene, 0, far, way);
          play(*expanse, scene, 2 * far, -far, way);
        }
      }
    }
  }
}

TEST_P(FarOffsets, TransfersReachBeyond4GiB) {
  constexpr std::int64_t far = two_to_32 / 2 + mebi / 2;
  std::optional<Expanse> expanse;
  if (!allocate(expanse, 2 * far + mebi)) return;
  Bytes host = {1, 2, 3, 4, 5, 6};
  const Bytes old = {9, 9, 9};
  for (const std::int64_t i : {0, 1, 2}) expanse->write(i * far, old.data(), old.size());
  const auto part = untyped_view(expanse->memory, element_of_size(1), {3, 2}, {far, 2});
  upload(queue, part, view(host.data(), {3, 2}));
  Bytes last(3);
  expanse->read(2 * far, last.data(), last.size());
  EXPECT_EQ(last, (Bytes{5, 9, 6}));
  download(queue, view(host.data(), {3, 2}), part.reversed(0));
  EXPECT_EQ(host, (Bytes{5, 6, 3, 4, 1, 2}));
}

class ManyElements : public LargeTest {
 protected:
  static constexpr std::int64_t rows = 65600;
  static constexpr std::int64_t columns = 65524;
  static constexpr std::int64_t count = rows * columns;
  static_assert(count > two_to_32 + 2 * mebi);
  static constexpr std::int64_t window = mebi / 4;
  static constexpr int old = 9;

  using ByteAt = std::function<std::int64_t(std::int64_t offset)>;

  /// Where the windows start: at both ends, and across each multiple of 2^30.
  static Numbers windows_in(std::int64_t bytes) {
    Numbers starts = {0, bytes - window / 2};
    for (std::int64_t at = 1 << 30; at < bytes; at += 1 << 30) starts.push_back(at - window / 2);
    return starts;
  }

  static void write_windows(Expanse& expanse, std::int64_t bytes, const ByteAt& byte_at) {
    for (std::int64_t at : windows_in(bytes)) {
      Bytes content(window);
      for (auto& byte : content) byte = static_cast<unsigned char>(byte_at(at++));
      expanse.write(at - window, content.data(), content.size());
    }
  }

  /// After `work` on `bytes` old bytes, they must be as `expected` says, and those beyond still
  /// old.
  void check(const std::function<void()>& work, const ByteAt& expected,
             std::int64_t bytes = count) {
    write_windows(*destination, bytes, [](std::int64_t /*offset*/) { return old; });
    work();
    for (std::int64_t at : windows_in(bytes)) {
      Bytes content(window);
      destination->read(at, content.data(), content.size());
      for (const unsigned char byte : content) {
        ASSERT_EQ(byte, at < bytes ? expected(at) : old) << "at byte " << at;
        ++at;
      }
    }
  }

  template <class T = std::uint8_t>
  View<void> dst(const IndexList& extents, const Strides& strides = {}) const {
    return untyped_view(destination->memory, element_of<T>(), extents, strides);
  }

  std::optional<Expanse> destination;
};

STRIDEFILL_ON_EVERY_BACKEND(ManyElements);

TEST_P(ManyElements, TheLoopIndexDoesNotWrapBelow2To31) {
  constexpr std::int64_t integers = 1960173568;
  if (!allocate(destination, 4 * integers + window)) return;
  check([&] { fill(queue, dst<std::int32_t>({integers}), 4); },
        [](std::int64_t at) { return at % 4 == 0 ? 4 : 0; }, 4 * integers);
}

TEST_P(ManyElements, AreFilled) {
  if (!allocate(destination, count + window)) return;
  check(
      [&] {
        fill(queue, channels(dst({count / 3, 3})), per_channel(1, 2, 3));
      },
      [](std::int64_t at) { return at < count / 3 * 3 ? at % 3 + 1 : old; });
  check(
      [&] {
        fill(queue, dst({rows, columns - 1}, {columns, 1}), 7);
      },
      [](std::int64_t at) { return at % columns < columns - 1 ? 7 : old; });
  check(
      [&] {
        fill_halo(queue, dst({rows, columns}), {rows - 2, 1}, {0, 0}, 7);
      },
      [](std::int64_t at) { return at / columns < rows - 2 || at % columns == 0 ? 7 : old; });
  const auto halves = buffer_of(Numbers{1, 0});
  check(
      [&] {
        fill_indexed(queue, dst({2, count / 2}), halves, 7);
      },
      [](std::int64_t /*at*/) { return 7; });
  const auto places = buffer_of(Numbers{two_to_32 + 5, count, count - 1});
  check([&] { fill_indexed(queue, dst({count}), skipping(places), 7); },
        [](std::int64_t at) { return at == two_to_32 + 5 || at == count - 1 ? 7 : old; });
  Batch batch(queue);
  batch.fill(dst({count}).slice(0, 1, count), 7);
  batch.fill(dst({}), 8);
  check([&] { batch.run(); }, [](std::int64_t at) { return at == 0 ? 8 : 7; });
}

TEST_P(ManyElements, AreMadeTheIdentity) {
  if (!allocate(destination, count + window)) return;
  check(
      [&] {
        set_identity(queue, dst({rows, columns}), Identity().offset(-70));
      },
      [](std::int64_t at) { return at % columns - at / columns == -70 ? 1 : 0; });
  check(
      [&] {
        set_identity(queue, dst({count / 400, 20, 20}));
      },
      [](std::int64_t at) { return at % 400 % 21 == 0 ? 1 : 0; });
  check(
      [&] {
        set_identity(queue, dst({1, count}), Identity().offset(two_to_32 + 1));
      },
      [](std::int64_t at) { return at == two_to_32 + 1 ? 1 : 0; });
}

TEST_P(ManyElements, AreMasked) {
  std::optional<Expanse> input;
  if (!allocate(destination, count + window) || !allocate(input, count + window)) return;
  write_windows(*input, count, [](std::int64_t at) { return at % 7 % 3; });
  const auto mask = untyped_view(input->memory, element_of<std::uint8_t>(), {count});
  check([&] { masked_fill(queue, dst({count}), mask, 7); },
        [](std::int64_t at) { return at % 7 % 3 != 0 ? 7 : old; });
  check([&] { masked_copy(queue, dst({count}), mask, mask, Unselected::zero); },
        [](std::int64_t at) { return at % 7 % 3; });
}

TEST_P(ManyElements, AreCopiedPackedAndGathered) {
  std::optional<Expanse> input;
  if (!allocate(destination, count + window) || !allocate(input, count + window)) return;
  const auto byte_at = [](std::int64_t at) { return at % 251; };
  write_windows(*input, count, byte_at);
  const auto source = untyped_view(input->memory, element_of<std::uint8_t>(), {count});
  check([&] { copy(queue, dst({count}), source); }, byte_at);
  check([&] { unpack(queue, dst({rows, columns}), source); }, byte_at);
  const auto halves = buffer_of(Numbers{0, 1});
  check([&] { gather(queue, dst({2, count / 2}), source.reshape({2, -1}), halves); }, byte_at);

  const auto places = buffer_of(Numbers{two_to_32 + 5, count - 1});
  const auto two = buffer_of(Bytes{1, 2});
  check([&] { scatter(queue, dst({count}), places, two); },
        [](std::int64_t at) { return at == two_to_32 + 5 ? 1
                                     : at == count - 1   ? 2
                                                         : old; });
  gather(queue, two, source, places);
  EXPECT_EQ(contents(two)[0], byte_at(two_to_32 + 5));
  EXPECT_EQ(contents(two)[1], byte_at(count - 1));
}

TEST_P(ManyElements, AreTransposed) {
  if (!allocate(destination, count + window)) return;
  // A source whose rows overlap is small, but is contiguous down the columns all the same.
  Bytes bytes(rows + 2 * columns);
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<unsigned char>(i % 251);
  const auto small = buffer_of(bytes);
  const auto source = view_as<std::uint8_t>(small, {rows, columns}, {1, 2});
  check([&] { pack(queue, dst({count}), source); },
        [](std::int64_t at) { return (at / columns + at % columns * 2) % 251; });
}

TEST_P(ManyElements, AreGhosts) {
  if (!allocate(destination, count + window)) return;
  // The interior is the last two rows, which lie in the last window.
  const auto grid = dst({rows, columns});
  check(
      [&] {
        fill(queue, grid.at(0, rows - 2), 1);
        fill(queue, grid.at(0, rows - 1), 2);
        fill_halo(queue, grid, {rows - 2, 1}, {0, 0},
                  Boundary().low(0, Side::periodic()).low(1, Side::constant(7)));
      },
      [](std::int64_t at) { return at % columns == 0 ? 7 : 1 + at / columns % 2; });
}

}  // namespace
}  // namespace stridefill::test
