// Which arguments count as temporary containers, which a batch or an exchange cannot keep.
// `compile.wrong_temporary` checks that those are refused.

#include <gtest/gtest.h>

#include <array>
#include <vector>

#include <stridefill/range.hpp>

namespace stridefill::test {
namespace {

template <class A>
constexpr bool is_temporary = std::is_same_v<detail::OwnerOf<A>, detail::Temporary>;

/// As `std::span`.
template <class T>
struct Window {
  T* data() const { return first; }
  T* begin() const { return first; }
  std::size_t size() const { return count; }

  T* first;
  std::size_t count;
};

using Ints = std::vector<int>;
using Reals = std::vector<double>;

static_assert(is_temporary<Ints> && is_temporary<const Ints> && is_temporary<std::array<int, 2>> &&
              is_temporary<std::initializer_list<int>> && is_temporary<int[2]>);
static_assert(!is_temporary<Ints&> && !is_temporary<const Ints&> && !is_temporary<int (&)[2]> &&
              !is_temporary<Window<int>> && !is_temporary<Window<const int>> &&
              !is_temporary<View<int>> && !is_temporary<Buffer<int>>);

// A mark or a slice does not hide one.
static_assert(is_temporary<decltype(view(Ints()).slice(0, 0, 1))>);
static_assert(is_temporary<decltype(channels(Ints()))>);
static_assert(is_temporary<decltype(inverted(Ints()))>);
static_assert(is_temporary<decltype(negated(Reals()))>);
static_assert(is_temporary<decltype(counting_from(skipping(along(Ints(), {0})), 1))>);
static_assert(!is_temporary<decltype(skipping(channels(std::declval<Ints&>())))>);

TEST(Temporaries, ServeADirectCallAndATemporaryWindowServesABatch) {
  Reals b(4);
  copy(host_queue(), b, negated(Reals{1, 2, 3, 4}));
  fill_indexed(host_queue(), b, Ints{0}, 9);
  Batch batch(host_queue());
  batch.fill(Window<double>{&b[3], 1}, 7);
  batch.run();
  EXPECT_EQ(b, (Reals{9, -2, -3, 7}));
}

}  // namespace
}  // namespace stridefill::test
