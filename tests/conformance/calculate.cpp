// Does arithmetic for numpy_calculate.py, on the backend that its argument names.
//
// Each line of input is a command and its arrays. An array is NumPy's name of its type, its rank,
// its extents and its bytes in decimal. Each line of output is the bytes of the first array
// afterwards.

#include <iostream>
#include <map>
#include <string>
#include <vector>

#include <stridefill/stridefill.hpp>

namespace sf = stridefill;

namespace {

struct Array {
  sf::Buffer<unsigned char> bytes;
  sf::View<void> view;
};

Array read_array(const sf::Queue& queue) {
  using T = sf::ElementType;
  static const std::map<std::string, T> types = {{"float16", T::f16},
                                                 {"float32", T::f32},
                                                 {"float64", T::f64},
                                                 {"int32", T::i32},
                                                 {"int64", T::i64},
                                                 {"complex64", T::complex_f32},
                                                 {"complex128", T::complex_f64}};
  std::string type;
  std::size_t rank = 0;
  std::cin >> type >> rank;
  const sf::Element element = sf::element_of(types.at(type));
  std::vector<std::size_t> extents(rank);
  std::size_t size = element.size;
  for (std::size_t& extent : extents) {
    std::cin >> extent;
    size *= extent;
  }
  std::vector<unsigned char> bytes(size);
  for (unsigned char& byte : bytes) {
    int number = 0;
    std::cin >> number;
    byte = static_cast<unsigned char>(number);
  }
  const sf::Buffer<unsigned char> buffer(queue, {size});
  buffer.upload(bytes);
  return {buffer, sf::untyped_view(buffer.view().descriptor().memory, element, extents)};
}

/// Pads by two cells, one axis at a time, with each end of the interior as its own wall's value.
void pad_oddly(const sf::Queue& queue, const sf::View<void>& array, bool on_nodes) {
  for (int axis = 0; axis < array.rank(); ++axis) {
    std::vector<int> widths(static_cast<std::size_t>(array.rank()));
    widths[static_cast<std::size_t>(axis)] = 2;
    const auto wall = [&](std::int64_t end) {
      return sf::Side::dirichlet(array.slice(axis, end, end + 1));
    };
    sf::Boundary rules;
    rules.low(axis, wall(2)).high(axis, wall(array.extent(axis) - 3));
    if (on_nodes) rules.on_nodes(axis);
    sf::fill_halo(queue, array, widths, rules);
  }
}

void run_one(const sf::Queue& queue, const std::string& command) {
  static const std::map<std::string, sf::Op> ops = {
      {"add", sf::Op::sum}, {"minimum", sf::Op::min}, {"maximum", sf::Op::max}};
  const Array result = read_array(queue);
  if (command == "astype") {
    const Array source = read_array(queue);
    sf::copy(queue, result.view, sf::converted(source.view));
    queue.fence();
  } else if (ops.count(command) != 0) {
    const Array indices = read_array(queue);
    const Array source = read_array(queue);
    sf::scatter(queue, sf::accumulating(result.view, ops.at(command)), indices.view, source.view);
    queue.fence();
  } else {
    pad_oddly(queue, result.view, command == "reflect");
  }
  std::vector<unsigned char> bytes(result.bytes.size());
  result.bytes.download(bytes);
  for (const int byte : bytes) std::cout << byte << ' ';
  std::cout << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  const sf::ScopeGuard guard(argc, argv);
  try {
    const sf::Queue queue = sf::make_queue(argc > 1 ? argv[1] : "host");
    for (std::string command; std::cin >> command;) run_one(queue, command);
  } catch (const sf::Error& error) {
    std::cerr << error.what() << '\n';
    constexpr int skipped = 77;
    return error.code() == sf::ErrorCode::unavailable ? skipped : 1;
  }
}
