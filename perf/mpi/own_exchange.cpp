#include <memory>

#include <stridefill/mpi.hpp>

#include "contender.hpp"

namespace perf::exchange {

namespace sf = stridefill;

Contender own_exchange(const Case& problem, const sf::Queue& queue, bool gpu_aware) {
  const sf::Buffer<double> u(queue, problem.extents());
  u.upload(problem.before());
  const auto exchange = std::make_shared<sf::HaloExchange>(
      queue, problem.grid, sf::ExchangeOptions().gpu_aware(gpu_aware));
  exchange->add(sf::channels(u, problem.field_axis()), {width, width, width});
  const auto run = [exchange, queue] {
    exchange->run();
    queue.fence();
  };
  const auto array = [u] {
    std::vector<double> values(u.size());
    u.download(values);
    return values;
  };
  return {"stridefill", run, array};
}

}  // namespace perf::exchange
