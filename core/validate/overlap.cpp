// Whether strided arrays share a byte, without visiting their bytes.
//
// The question becomes one about sums. Take columns 0 and 2 of a matrix of bytes with 3 rows of 5.
// The first touches 0 + 5 i, for i up to 2. The second, counted down from its last byte, touches
// 12 - 5 j, for j up to 2. They meet if 5 i + 5 j = 12, that is if at most 4 steps of 5 make 12.
// None do, so the columns are disjoint. Each further axis, and the bytes within an element, add one
// more stride to take steps of.

#include "core/validate/overlap.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace stridefill::detail {
namespace {

using std::int64_t;
using Step = Footprint::Step;
__extension__ using Wide = __int128;

/// The search steps that one axis of an array may take before its self-overlap is undecided.
constexpr int self_overlap_budget = 1 << 13;

/// The `x` in [0, m) for which a x leaves the remainder 1 when divided by m: 5, for a = 3 and m
/// = 7. `a` and `m` share no factor. This is the extended Euclidean algorithm.
int64_t modular_inverse(int64_t a, int64_t m) noexcept {
  // In each row, `factor` times `a` equals `remainder`, modulo m.
  struct Row {
    int64_t remainder;
    int64_t factor;
  };
  Row row{m, 0};
  Row next{a % m, 1};
  while (next.remainder != 0) {
    const int64_t quotient = row.remainder / next.remainder;
    const Row after{row.remainder - quotient * next.remainder, row.factor - quotient * next.factor};
    row = next;
    next = after;
  }
  return row.factor < 0 ? row.factor + m : row.factor;
}

/// Whether steps of `a` and of `b`, each within its bound, make `sum`. It is a multiple of
/// `divisor`, the greatest that the two strides share. This needs no search: in 3 i + 7 j = 29,
/// only an i of 5, 12, 19, ... leaves a multiple of 7, so it is enough to try the first that keeps
/// j in its bound.
bool two_strides_make(const Step& a, const Step& b, int64_t divisor, int64_t sum) noexcept {
  const int64_t p = a.stride / divisor;
  const int64_t q = b.stride / divisor;
  const int64_t target = sum / divisor;
  const auto first_fit = static_cast<int64_t>(Wide{target % q} * modular_inverse(p, q) % q);
  // With fewer steps of `a` than this, `b` cannot make up the rest.
  const int64_t fewest = (std::max<int64_t>(target - q * b.last, 0) + p - 1) / p;
  const int64_t steps = fewest + ((first_fit - fewest) % q + q) % q;
  return steps <= a.last && steps <= target / p;
}

/// A set of strides, each with a bound on its steps, that is asked whether it can make a sum.
///
/// The search settles the largest stride first. It tries only those numbers of steps that leave a
/// rest which the smaller strides can span. To make 237 from strides of 100, 10 and 1 with up to 9
/// steps each, the smaller ones span 99, so only 2 steps of 100 are worth trying; then 3 of 10.
///
/// Two views of one parent give at most two strides for each of its axes, and all the smaller ones
/// together span less than two steps of that axis. So taking one or two strides at a time,
/// whichever leaves fewer sums to try, branches at most three ways.
class Sums {
 public:
  explicit Sums(int budget) noexcept : budget_(budget) {}

  /// Keeps the strides in ascending order. Equal ones merge, and their bounds add up.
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

  /// `yes` if the strides can make `sum`, and `undecided` if the budget ran out first.
  Overlap can_make(int64_t sum) noexcept {
    for (int i = 0; i < count_; ++i) {
      span_[i + 1] = span_[i] + steps_[i].stride * steps_[i].last;
      divisor_[i + 1] = std::gcd(divisor_[i], steps_[i].stride);
    }
    if (search(count_, sum)) return Overlap::yes;
    return budget_ < 0 ? Overlap::undecided : Overlap::no;
  }

 private:
  /// The largest one or two of the first `n` strides, which the search settles next.
  struct Group {
    int smaller;    ///< How many strides are left below it.
    int64_t unit;   ///< What it adds to the sum is a multiple of this.
    int64_t tries;  ///< About how many such multiples leave a rest that the others can span.
  };

  Group group_of(int n, int size) const noexcept {
    const int smaller = n - size;
    const int64_t unit = std::gcd(steps_[n - 1].stride, steps_[smaller].stride);
    return {smaller, unit, std::min(span_[smaller], span_[n] - span_[smaller]) / unit};
  }

  /// Whether the `n` smallest strides can make `sum`.
  bool search(int n, int64_t sum) noexcept {  // NOLINT(misc-no-recursion): at most 17 deep
    if (sum < 0 || sum > span_[n]) return false;
    if (sum == 0) return true;
    if (sum % divisor_[n] != 0) return false;

    const bool takes_two = n > 1 && group_of(n, 2).tries < group_of(n, 1).tries;
    const Group group = group_of(n, takes_two ? 2 : 1);
    // `part` is the group's share of the sum.
    const int64_t largest_part = std::min(sum, span_[n] - span_[group.smaller]);
    const int64_t smallest_part = std::max<int64_t>(sum - span_[group.smaller], 0);
    for (int64_t part = largest_part - largest_part % group.unit; part >= smallest_part;
         part -= group.unit) {
      --budget_;
      if (budget_ < 0) return false;
      if (takes_two && !two_strides_make(steps_[n - 1], steps_[n - 2], group.unit, part)) continue;
      if (search(group.smaller, sum - part)) return true;
    }
    return false;
  }

  /// The axes of two arrays, and the stride of 1 within their elements.
  static constexpr int capacity = 2 * max_rank + 1;
  int budget_;
  int count_ = 0;
  Step steps_[capacity];
  int64_t span_[capacity + 1] = {};     ///< The largest sum of the first so many strides.
  int64_t divisor_[capacity + 1] = {};  ///< Their greatest common divisor.
};

/// Whether two positions share a byte if `top` is the largest stride in which they differ.
///
/// The second lies 1 to `last` steps further along `top`, and from -last to last steps along each
/// smaller stride, and the two bytes are up to run - 1 apart in their runs. They are the same byte
/// if all that adds up to 0. `Sums` counts steps from 0, so each range is shifted to start there,
/// and the shifts together become the sum to make.
Overlap overlap_across(const Footprint& print, int top) noexcept {
  Sums sums(self_overlap_budget);
  sums.add({1, 2 * (print.run - 1)});
  int64_t sum = print.run - 1 - print.steps[top].stride;
  sums.add({print.steps[top].stride, print.steps[top].last - 1});
  for (int i = 0; i < top; ++i) {
    sums.add({print.steps[i].stride, 2 * print.steps[i].last});
    sum += print.steps[i].stride * print.steps[i].last;
  }
  return sums.can_make(sum);
}

}  // namespace

void Footprint::repeat(int64_t extent, int64_t stride) noexcept {
  if (extent == 1 || stride == 0) return;
  const int64_t reach = stride * (extent - 1);
  if (reach < 0) {
    begin += reach;
  } else {
    end += reach;
  }
  int at = rank;
  for (; at > 0 && steps[at - 1].stride > std::abs(stride); --at) steps[at] = steps[at - 1];
  ++rank;
  steps[at] = {std::abs(stride), extent - 1};
}

Footprint footprint_of(const Descriptor& array, const Operand& operand) noexcept {
  Footprint print(operand, static_cast<int64_t>(array.element.size));
  for (int i = 0; i < array.rank; ++i) print.repeat(array.extents[i], array.byte_strides[i]);
  return print;
}

Overlap overlap(const Footprint& a, const Footprint& b, int budget) noexcept {
  if (a.space != b.space || a.end <= b.begin || b.end <= a.begin) return Overlap::no;
  // A shared byte lies some steps above the first byte of `a`, and some below the last of `b`.
  Sums sums(budget);
  for (const Footprint* print : {&a, &b}) {
    sums.add({1, print->run - 1});
    for (int i = 0; i < print->rank; ++i) sums.add(print->steps[i]);
  }
  return sums.can_make(b.end - 1 - a.begin);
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
