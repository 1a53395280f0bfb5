// Pads arrays for numpy_pad.py, on the backend that its argument names.
//
// Each line of input is a rank, then for each axis: the interior's extent, the low and the high
// width, and one of NumPy's modes. The interior holds 1, 2, 3, ... in row-major order. Each line of
// output is the padded array.

#include <iostream>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include <stridefill/stridefill.hpp>

namespace sf = stridefill;

namespace {

void pad_one(const sf::Queue& queue, std::size_t rank) {
  static const std::map<std::string, sf::Side> sides = {{"constant", sf::Side::constant(-1)},
                                                        {"edge", sf::Side::nearest()},
                                                        {"symmetric", sf::Side::mirror()},
                                                        {"reflect", sf::Side::reflect()},
                                                        {"wrap", sf::Side::periodic()}};
  std::vector<int> inner(rank);
  std::vector<int> low(rank);
  std::vector<int> high(rank);
  std::vector<int> whole(rank);
  sf::Boundary boundary;
  std::size_t count = 1;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    std::string mode;
    std::cin >> inner[axis] >> low[axis] >> high[axis] >> mode;
    whole[axis] = low[axis] + inner[axis] + high[axis];
    count *= static_cast<std::size_t>(inner[axis]);
    boundary.both(static_cast<int>(axis), sides.at(mode));
  }

  const sf::Buffer<int> array(queue, whole);
  auto interior = array.view();
  for (std::size_t axis = 0; axis < rank; ++axis) {
    interior = interior.slice(static_cast<int>(axis), low[axis], low[axis] + inner[axis]);
  }
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 1);
  sf::fill(queue, array, 0);
  sf::upload(queue, interior, sf::view(numbers.data(), inner));
  sf::fill_halo(queue, array, low, high, boundary);

  numbers.resize(array.size());
  array.download(numbers);
  for (const int number : numbers) std::cout << number << ' ';
  std::cout << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  const sf::ScopeGuard guard(argc, argv);
  try {
    const sf::Queue queue = sf::make_queue(argc > 1 ? argv[1] : "host");
    std::size_t rank = 0;
    while (std::cin >> rank) pad_one(queue, rank);
  } catch (const sf::Error& error) {
    std::cerr << error.what() << '\n';
    constexpr int skipped = 77;
    return error.code() == sf::ErrorCode::unavailable ? skipped : 1;
  }
}
