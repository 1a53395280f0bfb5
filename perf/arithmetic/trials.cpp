#include <stridefill/range.hpp>

#include "peers.hpp"
#include "trial.hpp"

namespace perf::arithmetic {
namespace {

namespace sf = stridefill;

template <class Space>
class Trials {
 public:
  Trials(const Space& space, bool quick, const std::function<void(const Trial&)>& use)
      : space_(space), quick_(quick), use_(use) {}

  void run() const {
    copies<float>("converted");
    copies<double>("accumulating");
    if (!is_host_space<Space>) download();
    scatter("no-repeats", 1);
    scatter("64-repeats", 64);
    for (const int n : quick_ ? std::vector<int>{8} : std::vector<int>{32, 64, 128, 256}) {
      walls(n, 1);
      if (n <= 128) walls(n, 5);
      reduction(n);
    }
  }

 private:
  template <class T>
  using Array = Kokkos::View<T*, typename Space::memory_space>;

  static std::size_t cubed(std::int64_t side) {
    return static_cast<std::size_t>(side * side * side);
  }

  template <class T>
  Array<T> scrambled(std::size_t count, unsigned range = 1000) const {
    Array<T> array("array", count);
    scramble(space_, array.data(), count, range);
    return array;
  }

  /// `settle` makes equal the parts of the destination in which the forms may differ.
  template <class T>
  void use(Trial trial, const Array<T>& dst, const std::function<void()>& settle = {}) const {
    trial.reset = [&] { scramble(space_, dst.data(), dst.size(), 777); };
    trial.outcome = [&] {
      if (settle) settle();
      return hash_of(space_, dst.data(), dst.size());
    };
    trial.fence = [&] { space_.fence(); };
    use_(trial);
  }

  /// Into floats it converts, and into doubles it adds.
  template <class T>
  void copies(const std::string& operation) const {
    constexpr bool converts = std::is_same_v<T, float>;
    const int n = quick_ ? 16 : 324;  // A cube of this side has as many cells as a square.
    const int square = quick_ ? 64 : 5832;
    const int side = n + 2 * width;
    const auto dst = scrambled<T>(cubed(side));
    const auto src = scrambled<double>(cubed(side));
    const auto ours = [&](const sf::View<T>& to, const sf::View<double>& from) -> Form {
      return {"stridefill", [=, space = space_] {
                converts ? sf::copy(space, to, sf::converted(from))
                         : sf::copy(space, sf::accumulating(to), sf::converted(from));
              }};
    };
    // A plain copy that moves as many bytes as the call reads and writes.
    const std::size_t moved = cubed(n) * (converts ? 12 : 24) / 2;
    const Array<char> plain("limit", 2 * moved);
    const Form limit{"limit: plain copy",
                     [&] {
                       const auto whole = static_cast<std::int64_t>(moved);
                       sf::copy(space_, sf::view(plain).slice(0, 0, whole),
                                sf::view(plain).slice(0, whole, 2 * whole));
                     },
                     false};
    const auto trial = [&](const char* name, const std::string& label, std::vector<Form> forms) {
      forms.push_back(limit);
      const auto bytes = static_cast<std::int64_t>(cubed(n) * sizeof(T));
      use({operation, name, label + " of doubles", bytes, forms}, dst);
    };
    const auto first = [&](const auto& array) {
      return sf::view(array).slice(0, 0, static_cast<std::int64_t>(cubed(n)));
    };
    const auto interior = [&](const auto& array) {
      auto cube = sf::view(array).reshape({side, side, side});
      for (int axis = 0; axis < 3; ++axis) cube = cube.slice(axis, width, width + n);
      return cube;
    };
    const auto lambda = [&](int margin) -> Form {
      return {"expert lambda",
              [&, margin] { take_cube(space_, dst.data(), src.data(), n, margin); }};
    };
    const std::string cube = std::to_string(n) + "^3";
    trial("dense", cube, {ours(first(dst), first(src)), lambda(0)});
    trial("interior", cube, {ours(interior(dst), interior(src)), lambda(width)});

    std::vector<Form> transposes{
        ours(first(dst).reshape({square, square}),
             first(src).reshape({square, square}).permute({1, 0})),
        {"expert lambda", [&] { take_transposed(space_, dst.data(), src.data(), square); }}};
    if constexpr (converts) {
      const auto extent = static_cast<std::size_t>(square);
      const Unmanaged<T**, Space> to(dst.data(), extent, extent);
      const Unmanaged<double**, Space, Kokkos::LayoutLeft> from(src.data(), extent, extent);
      transposes.push_back(
          {"Kokkos deep_copy", [=, space = space_] { Kokkos::deep_copy(space, to, from); }});
    }
    trial("transposed", std::to_string(square) + "^2", transposes);
  }

  void download() const {
    const auto src = scrambled<double>(quick_ ? 4096 : 1 << 25);
    std::vector<float> singles(src.size());
    std::vector<double> doubles(src.size());
    use({"download",
         "converted",
         std::to_string(src.size()) + " doubles",
         static_cast<std::int64_t>(src.size() * sizeof(float)),
         {{"stridefill", [&] { sf::download(space_, singles, sf::converted(src)); }},
          {"download of the doubles", [&] { sf::download(space_, doubles, src); }, false}}},
        src);
  }

  void scatter(const char* name, unsigned repeats) const {
    const unsigned count = quick_ ? 4096 : 1 << 23;
    const auto dst = scrambled<double>(count / repeats);
    const auto indices = scrambled<int>(count, count / repeats);
    const auto src = scrambled<double>(count);
    const auto lambda = [&] {
      add_atomically(space_, dst.data(), indices.data(), src.data(), static_cast<int>(count));
    };
    use({"accumulating_scatter",
         name,
         std::to_string(count) + " doubles",
         std::int64_t{count} * 8,
         {{"stridefill", [&] { sf::scatter(space_, sf::accumulating(dst), indices, src); }},
          {"expert lambda", lambda}}},
        dst);
  }

  static Trial halo_trial(const char* operation, int n, int arrays, std::vector<Form> forms) {
    const auto ghosts = static_cast<std::int64_t>(cubed(n + 2 * width) - cubed(n));
    const std::string size = std::to_string(n);
    return {operation, (arrays > 1 ? "five-in-a-batch-" : "cube-") + size, size + "^3 doubles",
            8 * ghosts * arrays, std::move(forms)};
  }

  void walls(int n, int arrays) const {
    const int side = n + 2 * width;
    const auto all = scrambled<double>(cubed(side) * static_cast<std::size_t>(arrays));
    const auto cubes = sf::view(all).reshape({arrays, side, side, side});
    const auto first = cubes.at(0, 0);
    sf::Boundary rules(sf::Side::dirichlet(1));
    for (int axis = 0; axis < 3; ++axis) rules = rules.high(axis, sf::Side::neumann(2, 0.5));
    sf::Batch batch(space_);
    for (int i = 0; i < arrays; ++i) batch.fill_halo(cubes.at(0, i), {width, width, width}, rules);
    const auto ours = [&] {
      arrays > 1 ? batch.run() : sf::fill_halo(space_, first, {width, width, width}, rules);
    };
    const auto lambda = [&] {
      for (double* cube = all.data(); cube < all.data() + all.size(); cube += cubed(side)) {
        write_walls<0>(space_, cube, side);
        write_walls<1>(space_, cube, side);
        write_walls<2>(space_, cube, side);
      }
    };
    use(halo_trial("walls", n, arrays, {{"stridefill", ours}, {"expert lambda", lambda}}), all);
  }

  void reduction(int n) const {
    const int side = n + 2 * width;
    const auto array = scrambled<double>(cubed(side));
    const auto cube = sf::view(array).reshape({side, side, side});
    const auto ours = [&] {
      sf::reduce_halo(space_, cube, {width, width, width}, sf::Side::periodic());
    };
    const auto lambda = [&] {
      add_periodic_ghosts<0>(space_, array.data(), side);
      add_periodic_ghosts<1>(space_, array.data(), side);
      add_periodic_ghosts<2>(space_, array.data(), side);
    };
    // The lambda leaves sums in the corners' ghosts.
    use(halo_trial("reduce_halo", n, 1, {{"stridefill", ours}, {"expert lambda", lambda}}), array,
        [&] {
          sf::fill_halo(space_, cube, {width, width, width}, 0.0);
        });
  }

  Space space_;
  bool quick_;
  const std::function<void(const Trial&)>& use_;
};

}  // namespace

bool for_each_trial(const std::string& backend, bool quick,
                    const std::function<void(const Trial&)>& use) {
  bool is_found = false;
  with_space(backend, [&](const auto& space) {
    Trials(space, quick, use).run();
    is_found = true;
  });
  return is_found;
}

}  // namespace perf::arithmetic
