#include <algorithm>
#include <numeric>

#include "harness/random.hpp"
#include "problem.hpp"

namespace stridefill::test {
namespace {

using Kind = Side::Kind;

int between(Random& random, int low, int high) {
  return static_cast<int>(random.between(low, high));
}

/// Deals the prime factors of `ranks` out to the dimensions.
std::vector<int> random_grid(Random& random, int ranks) {
  std::vector<int> grid(random.pick<std::size_t>({1, 2, 2, 3, 3}), 1);
  for (int factor = 2; ranks > 1; ++factor) {
    for (; ranks % factor == 0; ranks /= factor) grid[random.index(grid.size())] *= factor;
  }
  return grid;
}

Element random_element(Random& random) {
  if (random.one_in(10)) return {ElementType::opaque, 3};
  return element_of(random.pick({ElementType::u8, ElementType::i16, ElementType::f32,
                                 ElementType::f64, ElementType::f64, ElementType::complex_f64}));
}

/// What a field's sides may be.
struct Allowed {
  bool skipped_walls;
  bool negated_wrapping;
  bool arithmetic;
  bool arrays;
};

SideSpec random_side(Random& random, const FieldSpec& field, const AxisSpec& axis,
                     const Allowed& allowed) {
  SideSpec side;
  if (axis.wraps) {
    side.kind = random.pick({Kind::skip, Kind::periodic});
  } else if (allowed.skipped_walls && random.one_in(2)) {
    side.kind = Kind::skip;
  } else if (axis.dimension < 0 && random.one_in(4)) {
    side.kind = Kind::periodic;
  } else {
    side.kind = random.pick({Kind::constant, Kind::nearest, Kind::mirror, Kind::reflect});
    if (allowed.arithmetic && random.one_in(2))
      side.kind = random.pick({Kind::dirichlet, Kind::neumann});
    side.adds = allowed.arithmetic && !side.has_value() && random.one_in(2);
    side.has_array = allowed.arrays && side.has_value() && random.one_in(2);
    if (allowed.arithmetic && side.kind != Kind::constant && random.one_in(3)) {
      side.outward =
          static_cast<unsigned>(between(random, 1, (1 << std::max(field.channels, 1)) - 1));
    }
  }
  side.constant_seed = random.bits();
  side.per_channel = field.channels > 0 && random.one_in(2);
  const ElementType type = field.element.type;
  const bool has_sign =
      type == ElementType::f32 || type == ElementType::f64 || type == ElementType::complex_f64;
  const bool copies = side.kind != Kind::skip && (!side.has_value() || side.adds);
  if (has_sign && copies && (allowed.negated_wrapping || !axis.wraps) && !random.one_in(3)) {
    side.negated =
        static_cast<unsigned>(between(random, 1, (1 << std::max(field.channels, 1)) - 1));
  }
  return side;
}

/// With an `op`, it is one that a reduction takes.
FieldSpec random_field(Random& random, const Problem& problem, std::optional<Op> op) {
  FieldSpec field;
  field.element = random_element(random);
  field.channels = random.pick({0, 0, 1, 2, 3});
  field.has_corners = !random.one_in(6);
  field.rules_vary = random.one_in(5);
  field.seed = random.bits();
  const Allowed allowed{random.one_in(3), random.one_in(3), !op && random.one_in(3),
                        !op && random.one_in(3)};
  if (allowed.arithmetic) {
    field.element = element_of(random.pick({ElementType::f32, ElementType::f64}));
    field.holds = FieldSpec::Holds::fractions;
  } else if (op) {
    field.element = element_of(random.pick({ElementType::f32, ElementType::f64, ElementType::i32}));
    field.holds = FieldSpec::Holds::whole_numbers;
    field.is_deposit = true;
    field.rules_vary = false;
  }
  int divided_on_nodes = 0;

  // Which dimension divides each axis. One more axis may stay whole.
  std::vector<int> dimensions(problem.ranks.size());
  std::iota(dimensions.begin(), dimensions.end(), 0);
  if (random.one_in(dimensions.size() * 2)) dimensions.push_back(-1);
  if (random.one_in(2)) random.shuffle(dimensions);

  for (const int dimension : dimensions) {
    AxisSpec axis;
    axis.dimension = dimension;
    const auto place = static_cast<std::size_t>(dimension);
    const int blocks = dimension < 0 ? 1 : problem.ranks[place];
    axis.wraps = dimension >= 0 && problem.periodic[place] != 0;
    axis.on_nodes = random.one_in(3);
    axis.widths = {random.pick({0, 1, 1, 2, 2, 3}), random.pick({0, 1, 1, 2, 2})};
    if (!axis.wraps && random.one_in(5))
      axis.wall_widths = {between(random, 0, 2), between(random, 0, 2)};
    if (op && axis.on_nodes && blocks > 1 && ++divided_on_nodes > 1) field.has_corners = true;
    // A block may be as thin as its ghost layer, wherever the exchange allows that beside
    // `reflect`.
    const bool may_be_thin = blocks > 1 && !axis.on_nodes && !allowed.arithmetic &&
                             axis.widths[0] > 0 && axis.widths[1] > 0;
    const std::array<int, 2> walls = axis.wall_widths.value_or(axis.widths);
    const int least =
        std::max({axis.widths[0], axis.widths[1], walls[0], walls[1]}) + (may_be_thin ? 0 : 1);
    for (int block = 0; block < blocks; ++block) {
      // In a reduction, a ghost may not reach the point that its owner shares with a third rank.
      const bool is_between = axis.wraps || (block > 0 && block < blocks - 1);
      const bool needs_more = op && axis.on_nodes && (is_between || least == 1);
      axis.interiors.push_back(least + (needs_more ? 1 : 0) + random.pick({0, 0, 1, 2}));
    }
    for (auto& variants : axis.sides) {
      for (SideSpec& side : variants) side = random_side(random, field, axis, allowed);
    }
    const bool joins_ends = axis.on_nodes && is_periodic(axis);
    for (auto& variants : axis.sides) {
      if (op && (*op != Op::sum || joins_ends)) variants[0].negated = 0;
    }
    field.axes.push_back(axis);
  }
  return field;
}

Problem problem_for(int ranks, std::uint64_t seed, std::optional<Op> op) {
  Random random(seed);
  Problem problem;
  problem.ranks = random_grid(random, ranks);
  for (std::size_t i = 0; i < problem.ranks.size(); ++i) {
    problem.periodic.push_back(between(random, 0, 1));
  }
  for (int count = between(random, 1, 3); count > 0; --count) {
    problem.fields.push_back(random_field(random, problem, op));
  }
  return problem;
}

}  // namespace

Problem random_problem(int ranks, std::uint64_t seed) {
  return problem_for(ranks, seed, std::nullopt);
}

Problem random_deposits(int ranks, std::uint64_t seed, Op op) {
  return problem_for(ranks, seed, op);
}

}  // namespace stridefill::test
