// On the host, an index out of range throws before anything is written.

#include "harness/backend_test.hpp"
#include "harness/refusal.hpp"

namespace stridefill::test {
namespace {

using Ints = std::vector<int>;

class IndexCheck : public BackendTest {};

std::vector<std::string> host_backends() {
  std::vector<std::string> names;
  for (const std::string& name : backend_names()) {
    if (runs_on_host(name)) names.push_back(name);
  }
  return names;
}

INSTANTIATE_TEST_SUITE_P(, IndexCheck, testing::ValuesIn(host_backends()), name_of_backend);

TEST_P(IndexCheck, EachOperationSaysWhichIndexIsWrongAndHowToSkipIt) {
  const auto cells = buffer_of(Ints{1, 2, 3, 4});
  const auto pair = buffer_of(Ints{8, 9});
  for (const int stray : {4, -1}) {
    const auto list = buffer_of(Ints{0, stray});
    const std::string holds =
        "holds " + std::to_string(stray) + ", but its indices must be from 0 to 3";
    EXPECT_REFUSED(fill_indexed(queue, cells, list, 0), "fill_indexed", holds.c_str(),
                   "skipping(indices)");
    EXPECT_REFUSED(scatter(queue, cells, list, pair), "scatter", holds.c_str());
    EXPECT_REFUSED(gather(queue, pair, cells, list), "gather", holds.c_str());
  }
  EXPECT_REFUSED(fill_indexed(queue, cells, counting_from(buffer_of(Ints{1, 0}), 1), 0), "holds 0",
                 "from 1 to 4");
  EXPECT_EQ(contents(cells), (Ints{1, 2, 3, 4}));
  EXPECT_EQ(contents(pair), (Ints{8, 9}));
}

/// Puts one stray index at each place in turn of lists of many lengths, and says which one got by.
template <class Index>
std::string miss_an_index(const Queue& queue, std::int64_t step) {
  for (const std::int64_t count : {1, 2, 15, 33, 70}) {
    Ints cells(static_cast<std::size_t>(count), 9);
    Ints picked = cells;
    // What lies between and beside the list's own indices is out of range, and must not count.
    std::vector<Index> memory(static_cast<std::size_t>(std::abs(step) * count + 2), Index{100});
    Index* const first = &memory[step > 0 ? 1 : memory.size() - 2];
    const auto list = view(first, {count}, {step});
    const auto all = view(cells.data(), {count});
    for (std::int64_t i = 0; i < count; ++i) first[i * step] = static_cast<Index>(i);
    for (std::int64_t i = 0; i < count; ++i) {
      first[i * step] = static_cast<Index>(i % 2 == 0 ? count : -1);
      if (!refuses([&] { fill_indexed(queue, all, list, 0); }, {"holds"}) ||
          !refuses([&] { gather(queue, all.reversed(0), view(picked.data(), {count}), list); },
                   {"holds"}) ||
          cells != picked) {
        return "index " + std::to_string(i) + " of " + std::to_string(count);
      }
      first[i * step] = static_cast<Index>(i);
    }
    fill_indexed(queue, all, list, 0);
    if (cells != Ints(cells.size(), 0)) return "a valid list of " + std::to_string(count);
  }
  return "";
}

TEST_P(IndexCheck, FindsOneIndexAnywhereInAListOfAnyLayout) {
  Policy all_threads = queue.policy();
  all_threads.inline_bytes = 0;
  for (const Queue& tried : {queue, queue.with_policy(all_threads)}) {
    for (const std::int64_t step : {1, -1, 3}) {
      EXPECT_EQ(on_each_target([&] { return miss_an_index<std::int32_t>(tried, step); }), "");
      EXPECT_EQ(on_each_target([&] { return miss_an_index<std::uint64_t>(tried, step); }), "");
    }
  }
}

TEST_P(IndexCheck, ABatchChecksAtEachRunBeforeItsFirstLaunch) {
  const auto cells = buffer_of(Ints(3, 9));
  const auto list = buffer_of(Ints{1});
  Batch batch(queue);
  batch.fill(cells, 0);
  batch.fill_indexed(cells, list, 5);
  ASSERT_EQ(batch.launches(), 2U);
  batch.run();
  list.upload(Ints{3});
  EXPECT_REFUSED(batch.run(), "fill_indexed", "holds 3");
  EXPECT_EQ(contents(cells), (Ints{0, 5, 0}));
  list.upload(Ints{2});
  batch.run();
  EXPECT_EQ(contents(cells), (Ints{0, 0, 5}));
}

TEST_P(IndexCheck, ABatchChecksAListThatItWritesItselfOnceItIsWritten) {
  const auto cells = buffer_of(Ints(3, 9));
  const auto list = buffer_of(Ints{-1});
  Batch batch(queue);
  const Batch::Entry index = batch.fill(list, 1);
  batch.fill_indexed(cells, list, 5);
  batch.run();
  EXPECT_EQ(contents(cells), (Ints{9, 5, 9}));
  batch.set_value(index, 7);
  EXPECT_REFUSED(batch.run(), "holds 7");
}

}  // namespace
}  // namespace stridefill::test
