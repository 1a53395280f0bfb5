#include <gtest/gtest.h>

#include <set>
#include <stdexcept>

#include <stridefill/backends.hpp>

#include "cases/case_setup.hpp"
#include "cases/limit_case.hpp"
#include "cases/traffic.hpp"

namespace perf {
namespace {

Layout layout(const std::string& text) { return layout_of(parse_array(text)); }

void expect_layout(const std::string& text, const Layout& expected) {
  const Layout found = layout(text);
  EXPECT_EQ(found.offset, expected.offset) << text;
  EXPECT_EQ(found.extents, expected.extents) << text;
  EXPECT_EQ(found.strides, expected.strides) << text;
}

std::string refusal(const std::string& text) {
  try {
    parse_array(text);
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "accepted";
}

TEST(ArraySyntax, ReadsTypeAndChannels) {
  EXPECT_EQ(parse_array("f64[1]").element_size(), 8);
  EXPECT_EQ(parse_array("bf16[1]").scalar.type, stridefill::ElementType::bf16);
  EXPECT_EQ(parse_array("u16x3[1]").element_size(), 6);
}

TEST(ArraySyntax, OrderSetsTheStrides) {
  expect_layout("u8[2,3,4]", {0, {2, 3, 4}, {12, 4, 1}});
  expect_layout("u8[2,3,4]C", {0, {2, 3, 4}, {12, 4, 1}});
  expect_layout("u8[2,3,4]F", {0, {2, 3, 4}, {1, 2, 6}});
  expect_layout("u8[2,3,4](2,0,1)", {0, {2, 3, 4}, {3, 1, 6}});
}

TEST(ArraySyntax, SlicesMeanWhatTheyDoInPython) {
  expect_layout("f64[516,516][2:514,2:-2]", {1034, {512, 512}, {516, 1}});
  expect_layout("u8[10][1::4]", {1, {3}, {4}});
  expect_layout("u8[10][::-1]", {9, {10}, {-1}});
  expect_layout("u8[10][-2:1:-3]", {8, {3}, {-3}});
  expect_layout("u8[5,3][:,-1]", {2, {5}, {3}});
  expect_layout("u8[5,3][3:]", {9, {2, 3}, {3, 1}});
  expect_layout(" u8 [ 5, 3 ] F [ 1 : 3 , : ] ", {1, {2, 3}, {1, 5}});
}

TEST(ArraySyntax, AMistakeIsPointedAt) {
  const struct {
    std::string good_part, rest, problem;
  } mistakes[] = {
      {"", "", "element type"},
      {"", "f65[4]", "element type"},
      {"u8x", "5[4]", "1 to 4 channels"},
      {"u8", "", "'['"},
      {"u8[4,", "0]", "extent of 1 or more"},
      {"u8[4", ";4]", "',' or ']'"},
      {"u8[1,1,1,1,1,1,1,1,", "1]", "at most 8 axes"},
      {"u8x3[1,1,1,1,1,1,1,", "1]", "at most 7 axes"},
      {"u8[", "99999999999999999999]", "too large"},
      {"f64[4294967296,", "4294967296]", "larger than any memory"},
      {"u8[4,4](0,", "0)", "named twice"},
      {"u8[4,4](0,", "2)", "an axis, 0 to 1"},
      {"u8[4,4](0", ")", "every axis"},
      {"u8[4][1:", "5]", "outside an axis of extent 4"},
      {"u8[4][", "4]", "outside"},
      {"u8[4][", "-5:]", "outside"},
      {"u8[4][", "3:1]", "empty"},
      {"u8[4][::", "0]", "step cannot be 0"},
      {"u8[4][:,", ":]", "more slices than axes"},
      {"u8[4][", "]", "an index or a slice"},
      {"u8[4][:]", "F", "end of the array"},
  };
  for (const auto& [good_part, rest, problem] : mistakes) {
    const std::string message = refusal(good_part + rest);
    EXPECT_NE(message.find(problem), std::string::npos) << message;
    EXPECT_EQ(message.substr(message.rfind('\n') + 1), std::string(2 + good_part.size(), ' ') + "^")
        << message;
  }
}

TEST(ArraySyntax, AMessageHoldsNoControlCharacterOfTheUsers) {
  EXPECT_NE(refusal("u8[\x1b[2J\n").find("  u8[?[2J?\n"), std::string::npos);
}

TEST(ArraySyntax, LongTextIsRefusedUnread) {
  EXPECT_EQ(refusal("u8[4]" + std::string(1000, ' ')),
            "bad array: it has more than 1000 characters");
}

TEST(PeerLoops, RunUpMemoryAndMergeWhereEveryOperandIsDense) {
  const Layout reversed = layout("u8[4,5,6]F[::-1,::-1,1:3]");
  const Layout merged = nest_loops({reversed, reversed, reversed})[0];
  EXPECT_EQ(merged.offset, 20);
  EXPECT_EQ(merged.extents, Indices{40});

  const Layout rows = layout("u8[4,5]");
  const Layouts mixed = nest_loops({rows, layout("u8[4,5]F"), rows});
  EXPECT_EQ(mixed[0].extents, (Indices{5, 4}));
  EXPECT_EQ(mixed[1].strides, (Indices{4, 1}));
}

TEST(CaseBytes, CountOnlyAHaloOrATriangle) {
  Case c;
  c.array = parse_array("f64[6,10]");
  c.operation = Operation::fill_halo;
  EXPECT_EQ(bytes_of(c), (60 - 2 * 6) * 8);
  c.halo_width = 4;
  EXPECT_EQ(bytes_of(c), 60 * 8);
  c.operation = Operation::set_identity;
  c.part = stridefill::Part::upper;
  EXPECT_EQ(bytes_of(c), (10 + 9 + 8 + 7 + 6 + 5) * 8);
}

TEST(PeerLoops, AreCutOnlyWhereTheyPass32Bits) {
  const Layout small = layout("u8[40000,40000]");
  EXPECT_EQ(cut_for_32_bits(nest_loops({small, small, small})).size(), 1U);

  const Layout rows = layout("u8[70000,70000]");
  Index count = 0;
  const auto parts = cut_for_32_bits(nest_loops({rows, rows, layout("u8[70000,70000]F")}));
  for (const Layouts& part : parts) {
    count += part[0].count();
    for (const Layout& operand : part) EXPECT_LE(operand.end() - operand.offset, INT32_MAX);
  }
  EXPECT_EQ(count, rows.count());
  EXPECT_LE(parts.size(), 16U);
}

TEST(Boundary, GhostsCopyWhatNumpyPadDoes) {
  // The interior is the indices 2 to 5.
  const auto read = [](Rule rule) {
    Indices indices;
    for (const Index ghost : {0, 1, 6, 7}) indices.push_back(copied_index(rule, ghost, 8, 2));
    return indices;
  };
  EXPECT_EQ(read(Rule::nearest), (Indices{2, 2, 5, 5}));
  EXPECT_EQ(read(Rule::mirror), (Indices{3, 2, 5, 4}));
  EXPECT_EQ(read(Rule::reflect), (Indices{4, 3, 4, 3}));
  EXPECT_EQ(read(Rule::periodic), (Indices{4, 5, 2, 3}));
}

TEST(Boundary, HasARuleForEachSideOrOneForAll) {
  const Boundary mixed = parse_boundary("none, channels, mirror/negate=2 : skip", 3);
  EXPECT_FALSE(mixed[0].has_ghosts);
  EXPECT_EQ(channel_axis(mixed), 1U);
  EXPECT_TRUE(mixed[2].sides[0].negates_channel(2));
  EXPECT_FALSE(mixed[2].sides[0].negates_channel(1));
  EXPECT_EQ(mixed[2].sides[1].rule, Rule::skip);
  EXPECT_EQ(parse_boundary("reflect", 4)[3].sides[1].rule, Rule::reflect);
  for (const char* text : {"", "wrap", "mirror,", "mirror/flip", "mirror/negate=", "skip:skip:skip",
                           "mirror/negate=-1", "channels", "none,none,none"}) {
    EXPECT_THROW(parse_boundary(text, 2), std::invalid_argument) << text;
  }
}

Case made(Operation operation, const std::string& arrays, const std::string& boundary = "") {
  Case c;
  c.operation = operation;
  c.boundary_text = boundary;
  read_arrays(arrays, c);
  complete_case(c);
  return c;
}

TEST(CaseBytes, CountWrittenGhostsMessagesAndListedRows) {
  EXPECT_EQ(bytes_of(made(Operation::boundary, "u8[10,12]", "periodic,skip:nearest")), 120 - 60);
  const Case packing =
      made(Operation::pack_halo, "u8[5,12,12,12]", "channels,periodic,periodic,periodic");
  EXPECT_EQ(copies_of(packing).size(), 26U);
  EXPECT_EQ(bytes_of(packing), 5 * (12 * 12 * 12 - 8 * 8 * 8));
  EXPECT_EQ(bytes_of(made(Operation::scatter, "f32[100,3]")), 5 * 3 * 4);
  EXPECT_EQ(bytes_of(made(Operation::gather, "f32[100,3]")), 100 * 3 * 4);
}

TEST(IndexList, HasRunsAndIsShuffledOnlyWithinItsWindow) {
  Case c = made(Operation::fill_indexed, "f64[100000]");
  c.index_run = 8;
  const std::vector<std::int32_t> runs = indices_of(c);
  ASSERT_EQ(runs.size(), 5000U);
  for (std::size_t i = 1; i < runs.size(); ++i) {
    EXPECT_TRUE(i % 8 == 0 ? runs[i] > runs[i - 1] : runs[i] == runs[i - 1] + 1) << i;
  }
  c.shuffles_indices = true;
  c.shuffle_window = 100;
  const std::vector<std::int32_t> shuffled = indices_of(c);
  EXPECT_NE(shuffled, runs);
  EXPECT_TRUE(std::is_permutation(runs.begin(), runs.begin() + 100, shuffled.begin()));
}

/// The 64-byte lines of a view of rank 2, by visiting each byte.
Index visited_lines(const Array& array) {
  const Layout view = layout_of(array);
  std::set<Index> lines;
  for (Index i = 0; i < view.count(); ++i) {
    const Index at = view.offset_at({i / view.extents[1], i % view.extents[1]});
    for (Index byte = 0; byte < array.element_size(); ++byte) {
      lines.insert((at * array.element_size() + byte) / 64);
    }
  }
  return static_cast<Index>(lines.size());
}

TEST(Traffic, CountsEveryLineThatAViewTouches) {
  for (const char* array : {"f64[100,7]", "f64[100,5][:,1:3]", "f64[300,37][1:,3:8]",
                            "u8x3[99,70][::-2,5:9]", "f32[40,500][:,7:400:33]"}) {
    const Case c = made(Operation::fill, array);
    EXPECT_EQ(traffic_of(c, 64).written, 64 * visited_lines(c.array)) << array;
    EXPECT_EQ(traffic_of(c, 64).read, 0) << array;
  }
}

TEST(Traffic, CountsALineThatGhostsShareOnce) {
  // A row is four lines. Its ghosts and what they copy lie in the first and the last.
  const Traffic ends = traffic_of(made(Operation::boundary, "f64[10,32]", "none,periodic"), 64);
  EXPECT_EQ(ends.written, 10 * 2 * 64);
  EXPECT_EQ(ends.read, 0);
  // Four rows are written whole, and of four others the two middle lines are only read.
  const Traffic all = traffic_of(made(Operation::boundary, "f64[10,32]", "periodic"), 64);
  EXPECT_EQ(all.written, (4 * 4 + 6 * 2) * 64);
  EXPECT_EQ(all.read, 4 * 2 * 64);
}

TEST(Traffic, HasAllOfAMaskAndTheLinesThatItSelects) {
  Case c = made(Operation::masked_copy, "f32[1600000]");
  c.mask = MaskKind::runs;
  EXPECT_EQ(traffic_of(c, 64).written, 3'200'000);
  EXPECT_EQ(traffic_of(c, 64).read, 1'600'000 + 3'200'000);
  c.mask = MaskKind::sparse;  // 14.9% of the lines have one of their 16 elements selected.
  EXPECT_NEAR(static_cast<double>(traffic_of(c, 64).written), 0.1485 * 6.4e6, 1e3);
}

TEST(Limit, IsACopyOrAFillThatAlsoReadsOrNothing) {
  const Device device{stridefill::host_queue(), "host", ""};
  const auto limit = [&](Operation operation, const std::string& arrays) {
    const std::optional<Case> plain = limit_case(made(operation, arrays), device);
    return plain ? name_of(plain->operation, operation_names) + " " + describe(*plain) : "none";
  };
  EXPECT_EQ(limit(Operation::fill, "f64[64,4][:,0]"), "fill u8[2048]");
  EXPECT_EQ(limit(Operation::copy, "f32[40,16] = f32[40,16]F"), "copy u8[2560]");
  EXPECT_EQ(limit(Operation::copy, "f64[64] = f64[128][::2]"), "fill u8[512], reading 1024 bytes");
  EXPECT_EQ(limit(Operation::upload, "f64[64]"), "none");
}

}  // namespace
}  // namespace perf
