#include <gtest/gtest.h>

#include <stdexcept>

#include "case.hpp"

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

}  // namespace
}  // namespace perf
