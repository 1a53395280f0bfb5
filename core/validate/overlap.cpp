#include "core/validate/overlap.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <utility>

namespace stridefill::detail {
namespace {

using std::int64_t;
using Step = Footprint::Step;
__extension__ using Wide = __int128;

/// The `x` in [0, m) with a x = 1 (mod m). `a` and `m` share no factor.
int64_t inverse(int64_t a, int64_t m) noexcept {
  int64_t x = 0;
  int64_t next_x = 1;
  for (int64_t rest = m, next_rest = a % m; next_rest != 0;) {
    const int64_t quotient = rest / next_rest;
    x = std::exchange(next_x, x - quotient * next_x);
    rest = std::exchange(next_rest, rest - quotient * next_rest);
  }
  return x < 0 ? x + m : x;
}

/// Whether so many steps of `a` and of `b` make `sum`, a multiple of their common `divisor`.
bool pair_reaches(const Step& a, const Step& b, int64_t divisor, int64_t sum) noexcept {
  const int64_t p = a.stride / divisor;
  const int64_t q = b.stride / divisor;
  sum /= divisor;
  // The steps of `a` are fixed modulo q. Take the fewest that leave no more than `b` can make.
  const auto residue = static_cast<int64_t>(Wide{sum % q} * inverse(p, q) % q);
  const int64_t fewest = (std::max<int64_t>(sum - q * b.last, 0) + p - 1) / p;
  const int64_t steps = fewest + ((residue - fewest) % q + q) % q;
  return steps <= a.last && steps <= sum / p;
}

/// Asks whether a number is a sum of so many steps of each stride, each within its bound.
/// Two views of one parent give at most two strides for each of its axes, and all the smaller ones
/// together span less than two steps of that axis. So taking one or two strides at a time,
/// whichever leaves fewer sums to try, branches at most three ways.
class Sums {
 public:
  explicit Sums(int budget) noexcept : budget_(budget) {}

  void add(Step step) noexcept {
    if (step.last == 0) return;
    int at = 0;
    while (at < count_ && steps_[at].stride < step.stride) ++at;
    if (at < count_ && steps_[at].stride == step.stride) {
      steps_[at].last += step.last;
      return;
    }
    std::copy_backward(steps_ + at, steps_ + count_, steps_ + count_ + 1);
    steps_[at] = step;
    ++count_;
  }

  Overlap reach(int64_t sum) noexcept {
    for (int i = 0; i < count_; ++i) {
      span_[i + 1] = span_[i] + steps_[i].stride * steps_[i].last;
      divisor_[i + 1] = std::gcd(divisor_[i], steps_[i].stride);
    }
    if (search(count_, sum)) return Overlap::yes;
    return budget_ < 0 ? Overlap::undecided : Overlap::no;
  }

 private:
  /// With the `n` smallest strides.
  bool search(int n, int64_t sum) noexcept {  // NOLINT(misc-no-recursion): at most 17 deep
    if (sum < 0 || sum > span_[n]) return false;
    if (sum == 0) return true;
    if (sum % divisor_[n] != 0) return false;
    const Step& top = steps_[n - 1];
    const auto tries = [&](int rest, int64_t unit) {
      return std::min(span_[rest], span_[n] - span_[rest]) / unit;
    };
    const int64_t shared = n > 1 ? std::gcd(top.stride, steps_[n - 2].stride) : 0;
    const bool pair = n > 1 && tries(n - 2, shared) < tries(n - 1, top.stride);
    const int rest = pair ? n - 2 : n - 1;
    const int64_t unit = pair ? shared : top.stride;
    for (int64_t part = std::min(sum, span_[n] - span_[rest]) / unit * unit;
         part >= 0 && sum - part <= span_[rest] && --budget_ >= 0; part -= unit) {
      if ((!pair || pair_reaches(top, steps_[n - 2], shared, part)) && search(rest, sum - part)) {
        return true;
      }
    }
    return false;
  }

  static constexpr int capacity = 2 * max_rank + 1;
  int budget_;
  int count_ = 0;
  Step steps_[capacity];
  int64_t span_[capacity + 1] = {};     ///< The largest sum of the first so many strides.
  int64_t divisor_[capacity + 1] = {};  ///< Their greatest common divisor.
};

/// Whether two positions that first differ in axis `top` share a byte.
Overlap overlap_across(const Footprint& print, int top) noexcept {
  // Differences run from 1 in that axis and from -last in those below; shift them to start at 0.
  Sums sums(1 << 13);
  sums.add({1, 2 * (print.run - 1)});
  int64_t sum = print.run - 1 - print.steps[top].stride;
  sums.add({print.steps[top].stride, print.steps[top].last - 1});
  for (int i = 0; i < top; ++i) {
    sums.add({print.steps[i].stride, 2 * print.steps[i].last});
    sum += print.steps[i].stride * print.steps[i].last;
  }
  return sums.reach(sum);
}

}  // namespace

void Footprint::repeat(int64_t extent, int64_t stride) noexcept {
  if (extent == 1 || stride == 0) return;
  (stride < 0 ? begin : end) += stride * (extent - 1);
  int at = rank++;
  for (; at > 0 && steps[at - 1].stride > std::abs(stride); --at) steps[at] = steps[at - 1];
  steps[at] = {std::abs(stride), extent - 1};
}

Footprint footprint_of(const Descriptor& array, const Operand& operand) noexcept {
  Footprint print(operand, static_cast<int64_t>(array.element.size));
  for (int i = 0; i < array.rank; ++i) print.repeat(array.extents[i], array.byte_strides[i]);
  return print;
}

Overlap overlap(const Footprint& a, const Footprint& b, int budget) noexcept {
  if (a.space != b.space || a.end <= b.begin || b.end <= a.begin) return Overlap::no;
  // A byte so far above the start of `a` is so far below the last byte of `b`.
  Sums sums(budget);
  for (const Footprint* print : {&a, &b}) {
    sums.add({1, print->run - 1});
    for (int i = 0; i < print->rank; ++i) sums.add(print->steps[i]);
  }
  return sums.reach(b.end - 1 - a.begin);
}

Overlap self_overlap(const Descriptor& array) noexcept {
  for (int i = 0; i < array.rank; ++i) {
    if (array.extents[i] > 1 && array.byte_strides[i] == 0) return Overlap::yes;
  }
  const Footprint print = footprint_of(array, Operand{});
  Overlap verdict = Overlap::no;
  int64_t span = print.run;
  for (int i = 0; i < print.rank; ++i) {
    // An axis that steps over all those below it, as every slice's does, needs no search.
    const Overlap across = print.steps[i].stride >= span ? Overlap::no : overlap_across(print, i);
    if (across == Overlap::yes) return across;
    if (across == Overlap::undecided) verdict = across;
    span += print.steps[i].stride * print.steps[i].last;
  }
  return verdict;
}

}  // namespace stridefill::detail
