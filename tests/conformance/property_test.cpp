// Seeded random calls and batches, against the oracle.

#include <functional>

#include "harness/backend_test.hpp"
#include "harness/oracle.hpp"
#include "harness/random_arithmetic.hpp"
#include "harness/random_boundary.hpp"
#include "harness/random_steps.hpp"
#include "harness/seeds.hpp"

namespace stridefill::test {
namespace {

STRIDEFILL_BACKEND_SUITE(Property);

/// Builds a scene from each seed and plays it under a random policy, up to the first failure.
void check_seeds(const Queue& queue, const Seeds& seeds, std::initializer_list<Way> ways,
                 const std::function<void(Scene&)>& build) {
  Stage stage(queue);
  for (std::uint64_t seed = seeds.first; seed < seeds.end; ++seed) {
    Scene scene(seed);
    build(scene);
    const Policy policy = random_policy(scene.random, queue.policy());
    const std::vector<Bytes> expected = oracle(scene.steps, scene.allocations);
    for (const Way way : ways) {
      std::string wrong;
      ASSERT_NO_THROW(wrong = stage.play(scene, expected, policy, way)) << Seeds::replay(seed);
      ASSERT_TRUE(wrong.empty()) << Seeds::replay(seed) << wrong;
    }
  }
}

TEST_P(Property, AnyCallWritesWhatTheOracleWrites) {
  check_seeds(queue, Seeds(), {Way::one_by_one}, [](Scene& scene) {
    scene.counts_skipped = true;
    scene.allocation_limit = scene.random.pick<std::size_t>({1, 1, 3});
    const std::int64_t most = scene.random.one_in(25) ? 60000 : scene.random.pick({40, 600, 9000});
    add_random_step(scene, scene.random.between(1, most));
  });
}

TEST_P(Property, AnyBoundaryWritesWhatTheSweepWrites) {
  check_seeds(queue, Seeds(5), {Way::one_by_one, Way::as_batch}, [](Scene& scene) {
    const std::int64_t most = scene.random.pick({40, 600, 9000});
    add_random_step(scene, Operation::fill_boundary, scene.random.between(1, most));
    choose_boundary(scene, scene.steps[0], Limits::none);
  });
}

TEST_P(Property, AnyArithmeticGivesTheBitsOfAPlainLoop) {
  check_seeds(queue, Seeds(2), {Way::one_by_one, Way::as_batch}, [](Scene& scene) {
    scene.guard_bytes = scene.random.pick({0, 128});
    const std::int64_t most = scene.random.one_in(40) ? 40000 : scene.random.pick({40, 600, 3000});
    add_arithmetic(scene, scene.random.pick(all_arithmetic), scene.random.between(1, most));
  });
}

TEST_P(Property, ABatchOfArithmeticAndOtherCallsWritesWhatTheOracleWrites) {
  check_seeds(queue, Seeds(50), {Way::as_batch}, [](Scene& scene) {
    for (std::int64_t n = scene.random.between(2, 12); n > 0; --n) {
      add_arithmetic(scene, scene.random.pick(all_arithmetic), scene.random.magnitude(2000));
      if (scene.random.one_in(3)) add_random_step(scene, Operation::fill, 100);
    }
  });
}

TEST_P(Property, AnyLargeCopyWritesWhatTheOracleWrites) {
  check_seeds(queue, Seeds(50), {Way::one_by_one, Way::as_batch}, [](Scene& scene) {
    Random& random = scene.random;
    const Element element = random_element(random);
    const auto size = static_cast<std::int64_t>(element.size);
    const Numbers extents = random_extents(random, random.pick<std::size_t>({2, 2, 2, 3, 3, 4, 6}),
                                           random.between(100000, 300000) / size);
    Axes order = all_axes(extents.size());
    random.shuffle(order);
    const Layout to = random_layout(random, extents, element, random.one_in(8) ? 1 : size);
    const Layout from =
        random.one_in(2) ? dense(extents, order) : random_layout(random, extents, element, size);
    Step& step = scene.add_step(Operation::copy, scene.add_array(element, to));
    step.source = scene.add_array(element, from);
    step.source.negated = can_negate(element) && random.one_in(2);
  });
}

TEST_P(Property, ABatchOfIndependentCallsWritesWhatTheOracleWrites) {
  check_seeds(queue, Seeds(20), {Way::as_batch}, [](Scene& scene) {
    scene.allocation_limit = scene.random.pick<std::size_t>({1, 3, 40});
    for (std::int64_t n = scene.random.magnitude(40); n > 0; --n) {
      add_random_step(scene, scene.random.magnitude(scene.random.one_in(20) ? 60000 : 3000));
    }
  });
}

TEST_P(Property, ABatchOfOverlappingCallsEqualsThemOneByOne) {
  check_seeds(queue, Seeds(20), {Way::one_by_one, Way::as_batch}, [](Scene& scene) {
    scene.allocation_limit = scene.random.pick<std::size_t>({1, 3});
    const std::int64_t elements = scene.random.pick({30, 400, 6000});
    add_entangled_steps(scene, elements, scene.random.between(2, 16));
  });
}

// For memory checkers: small, and each operand ends where its own allocation ends.
TEST_P(Property, NoCallReachesPastItsOperands) {
  check_seeds(queue, Seeds(20), {Way::one_by_one, Way::as_batch}, [](Scene& scene) {
    scene.guard_bytes = 0;
    add_random_step(scene, scene.random.between(1, scene.random.pick({40, 600, 6000})));
  });
}

}  // namespace
}  // namespace stridefill::test
