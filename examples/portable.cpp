// One program for every backend: it draws a small picture on the device, and prints it.
//
//     portable [backend]

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include <stridefill/stridefill.hpp>

namespace sf = stridefill;

namespace {

constexpr std::size_t rows = 6;
constexpr std::size_t columns = 12;

std::string draw(const sf::Queue& queue) {
  const sf::Buffer<char> picture(queue, {rows, columns});
  const sf::Buffer<std::uint8_t> is_marked(queue, {rows});
  is_marked.upload(std::vector<std::uint8_t>{0, 1, 0, 0, 1, 0});

  sf::fill(queue, picture, '.');
  sf::fill_halo(queue, picture, {1, 1}, '#');
  const auto square = picture.view().slice(0, 1, 5).slice(1, 1, 5);
  sf::set_identity(queue, square, sf::Identity().diagonal('\\').off_diagonal(' '));
  const auto every_other_column = picture.view().slice(1, 6, 11, 2);
  sf::masked_fill(queue, every_other_column, sf::along(is_marked, {0}), 'o');

  std::string text(picture.size(), ' ');
  picture.download(text);
  return text;
}

}  // namespace

int main(int argc, char** argv) try {
  const sf::ScopeGuard guard(argc, argv);
  const sf::Queue queue = argc > 1 ? sf::make_queue(argv[1]) : sf::default_queue();
  const std::string text = draw(queue);

  std::cout << queue.backend_name() << ": " << queue.device_name() << '\n';
  for (std::size_t row = 0; row < rows; ++row) {
    std::cout << text.substr(row * columns, columns) << '\n';
  }
  return 0;
} catch (const sf::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
