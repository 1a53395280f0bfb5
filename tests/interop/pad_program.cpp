// Sets ghost cells for numpy_pad_test.py, on the backend that the first argument names.
// Each line of input is a rank; for each axis its extent, two widths and NumPy's mode; and the
// array's numbers. A constant side writes minus one more than its axis. The array is printed.

#include <iostream>
#include <map>
#include <string>
#include <vector>

#include <stridefill/stridefill.hpp>

namespace sf = stridefill;

namespace {

sf::Side side_for(const std::string& mode, int axis) {
  const std::map<std::string, sf::Side> sides = {{"constant", sf::Side::constant(-1 - axis)},
                                                 {"edge", sf::Side::nearest()},
                                                 {"symmetric", sf::Side::mirror()},
                                                 {"reflect", sf::Side::reflect()},
                                                 {"wrap", sf::Side::periodic()}};
  return sides.at(mode);
}

void pad_one(const sf::Queue& queue, std::size_t rank) {
  std::vector<int> extents(rank);
  std::vector<int> low(rank);
  std::vector<int> high(rank);
  sf::Boundary boundary;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    std::string mode;
    std::cin >> extents[axis] >> low[axis] >> high[axis] >> mode;
    boundary.both(static_cast<int>(axis), side_for(mode, static_cast<int>(axis)));
  }
  const sf::Buffer<int> array(queue, extents);
  std::vector<int> numbers(array.size());
  for (int& number : numbers) std::cin >> number;
  array.upload(numbers);
  sf::fill_halo(queue, array, low, high, boundary);
  array.download(numbers);
  for (const int number : numbers) std::cout << number << ' ';
  std::cout << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  const sf::ScopeGuard guard;
  const sf::Queue queue = argc > 1 ? sf::make_queue(argv[1]) : sf::default_queue();
  for (std::size_t rank = 0; std::cin >> rank;) pad_one(queue, rank);
} catch (const sf::Error& error) {
  std::cerr << error.what() << '\n';
  constexpr int skipped = 77;
  return error.code() == sf::ErrorCode::unavailable ? skipped : 1;
}
