#include <stridefill/mpi.hpp>

#include "contender.hpp"

namespace perf::exchange {
namespace {

namespace sf = stridefill;

/// An array, and the exchange that updates it.
struct Own {
  template <class Problem>
  Own(const Problem& problem, const sf::IndexList& extents, const Setup& setup)
      : queue(setup.queue),
        u(queue, extents),
        halos(queue, problem.ranks.grid,
              sf::ExchangeOptions().gpu_aware(setup.gpu_aware).shared_memory(setup.shared_memory)) {
    u.upload(problem.before());
  }

  std::vector<double> array() const {
    std::vector<double> values(u.size());
    u.download(values);
    return values;
  }

  void run(const sf::Halo& halo, bool reduces) { reduces ? halos.reduce(halo) : halos.run(halo); }

  sf::Queue queue;
  sf::Buffer<double> u;
  sf::HaloExchange halos;
};

template <class Run>
Contender running(const std::shared_ptr<Own>& own, const Run& run) {
  const auto run_and_wait = [own, run] {
    run(*own);
    own->queue.fence();
  };
  return {"stridefill", run_and_wait, [own] { return own->array(); },
          [own] { return own->halos.costs().seconds_waiting; }};
}

std::shared_ptr<Own> own_of(const Blocks& blocks, const Setup& setup) {
  const int extent = blocks.extent();
  return std::make_shared<Own>(
      blocks, sf::IndexList{blocks.own.size(), fields, extent, extent, extent}, setup);
}

sf::Halo connect(Own& own, const Blocks& blocks) {
  const auto part = [&](const Blocks::Link& link, int (Cube::*first_of)(int) const) {
    auto cells = own.u.view().at(0, link.block);
    int axis = 1;
    for (const int step : link.steps) {
      const int first = (blocks.*first_of)(step);
      cells = cells.slice(axis++, first, first + blocks.length(step));
    }
    return cells;
  };
  sf::HaloParts parts;
  for (const Blocks::Link& link : blocks.links) {
    parts.send(link.rank, link.sent_key, part(link, &Cube::first_sent));
    parts.receive(link.rank, link.received_key, part(link, &Cube::first_received));
  }
  return own.halos.connect(parts);
}

}  // namespace

Contender own_halo(const Grid& grid, const Setup& setup) {
  return running(std::make_shared<Own>(grid, grid.extents(), setup), [grid](Own& own) {
    own.run(sf::Halo(sf::channels(own.u, grid.field_axis()), {width, width, width}), grid.reduces);
  });
}

Contender own_field(const Grid& grid, const Setup& setup) {
  const auto made = std::make_shared<Own>(grid, grid.extents(), setup);
  made->halos.add(sf::channels(made->u, grid.field_axis()), {width, width, width});
  return running(made, [](Own& own) { own.halos.run(); });
}

Contender own_lists(const Mesh& mesh, const Setup& setup) {
  const auto made = std::make_shared<Own>(mesh, sf::IndexList{mesh.cells, mesh.values}, setup);
  sf::HaloLists lists;
  for (const auto& [rank, link] : mesh.links) {
    lists.send(rank, link.sent);
    lists.receive_range(rank, link.first_ghost,
                        link.first_ghost + static_cast<int>(link.owners.size()));
  }
  return running(made, [cells = made->halos.connect(lists), reduces = mesh.reduces](Own& own) {
    own.run(sf::Halo(own.u, cells), reduces);
  });
}

Contender own_parts(const Blocks& blocks, const Setup& setup) {
  const auto made = own_of(blocks, setup);
  return running(made, [parts = connect(*made, blocks)](Own& own) { own.halos.run(parts); });
}

Contender own_connect(const Blocks& blocks, const Setup& setup, bool also_runs) {
  const auto own = own_of(blocks, setup);
  const auto parts = std::make_shared<sf::Halo>();
  const auto connect_anew = [own, parts, blocks, also_runs] {
    *parts = {};
    *parts = connect(*own, blocks);
    if (also_runs) own->halos.run(*parts);
    own->queue.fence();
  };
  const auto array = [own, parts, also_runs] {
    if (!also_runs) own->halos.run(*parts);
    return own->array();
  };
  return {"stridefill", connect_anew, array};
}

}  // namespace perf::exchange
