// Uses stridefill::stridefill alone, on every backend of the build.
#include <stridefill/stridefill.hpp>

#include <iostream>
#include <vector>

#ifdef KOKKOS_DEPENDENCE  // It makes Kokkos's launcher call the device compiler.
#error "stridefill::stridefill must leave its users to the host compiler"
#endif

namespace sf = stridefill;

int main() {
  const sf::ScopeGuard guard;
  for (const auto& backend : sf::backend_names()) {
    const auto queue = sf::make_queue(backend);
    const sf::Buffer<int> matrix(queue, {2, 2});
    sf::set_identity(queue, matrix);
    std::vector<int> result(4);
    matrix.download(result);
    if (result != std::vector<int>{1, 0, 0, 1}) return 1;
    std::cout << "stridefill " << sf::version() << " ran on " << backend << '\n';
  }

  // An exception keeps its type on its way out of the library.
  try {
    unsigned char byte = 0;
    sf::fill(sf::host_queue(), sf::view(&byte, {1}), 300);
  } catch (const sf::Error&) {
    return 0;
  }
  return 1;
}
