// A program's own functions keep being called when the library gains some of the same names.

#include <gtest/gtest.h>

#include <string>

#include <stridefill/stridefill.hpp>

namespace program {
namespace {

namespace sf = stridefill;
using Floats = sf::View<float>;

// Each takes its arguments by constant reference, so the library's templates would match better if
// argument-dependent lookup found them. They return nothing, and this file would then not compile.
std::string copy(const sf::Queue&, const Floats&, const Floats&) { return "copy"; }
std::string pack(const sf::Queue&, const Floats&, const Floats&) { return "pack"; }
std::string unpack(const sf::Queue&, const Floats&, const Floats&) { return "unpack"; }
std::string upload(const sf::Queue&, const Floats&, const Floats&) { return "upload"; }
std::string download(const sf::Queue&, const Floats&, const Floats&) { return "download"; }
std::string negated(const Floats&) { return "negated"; }
std::string fill(const sf::Queue&, const Floats&, const int&) { return "fill"; }
std::string channels(const Floats&) { return "channels"; }
std::string view(const Floats&) { return "view"; }
std::string gather(const sf::Queue&, const Floats&, const Floats&, const sf::View<int>&) {
  return "gather";
}
std::string scatter(const sf::Queue&, const Floats&, const sf::View<int>&, const Floats&) {
  return "scatter";
}

TEST(ArgumentLookup, FindsNoFunctionOfTheLibrary) {
  float cells[2] = {1, 2};
  int index = 0;
  sf::Queue queue = sf::host_queue();
  Floats from = sf::view(cells, {1});
  Floats to = sf::view(cells + 1, {1});
  sf::View<int> list = sf::view(&index, {1});
  EXPECT_EQ(copy(queue, from, to), "copy");
  EXPECT_EQ(pack(queue, from, to), "pack");
  EXPECT_EQ(unpack(queue, from, to), "unpack");
  EXPECT_EQ(upload(queue, from, to), "upload");
  EXPECT_EQ(download(queue, from, to), "download");
  EXPECT_EQ(negated(from), "negated");
  EXPECT_EQ(fill(queue, from, 0), "fill");
  EXPECT_EQ(channels(from), "channels");
  EXPECT_EQ(view(from), "view");
  EXPECT_EQ(gather(queue, from, to, list), "gather");
  EXPECT_EQ(scatter(queue, from, list, to), "scatter");

  sf::copy(queue, to, sf::negated(from));
  EXPECT_EQ(cells[1], -1);
}

}  // namespace
}  // namespace program
