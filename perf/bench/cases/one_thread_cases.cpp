// The suite "one_thread": the small calls of a code that has one thread for each rank.

#include "cases/case_table.hpp"
#include "cases/dice.hpp"
#include "cases/suites.hpp"

namespace perf {
namespace {

/// Gives the usual number for the default seed, and another of its kind for any other.
class Shapes {
 public:
  explicit Shapes(unsigned seed) : is_usual_(seed == default_seed), dice_(seed) {}

  /// Within a quarter of `usual`.
  Index near(Index usual) {
    return is_usual_ ? usual : dice_.between(usual - usual / 4, usual + usual / 4);
  }

  /// The first is the usual one.
  Index one_of(const Indices& numbers) { return is_usual_ ? numbers[0] : dice_.one_of(numbers); }

 private:
  bool is_usual_;
  Dice dice_;
};

const std::vector<Target> no_loss = {best_peer(1)};

void add_images(Table& table, Shapes& shapes) {
  const Indices extents = {shapes.near(1080), shapes.near(1920)};
  for (const Operation operation : {Operation::masked_fill, Operation::masked_copy}) {
    for (const std::string type : {"u8", "u16"}) {
      const std::string image = shaped(type, extents);
      table.add(operation, type + "-image", image, {expert(1)}).in_quick_run = type == "u8";
      Case& c =
          table.add(operation, type + "-image-exclusive", image, {opencv(type == "u8" ? 1.1 : 1)});
      c.is_exclusive = true;
      c.in_quick_run = type == "u8";
    }
  }
}

void add_periodic_halos(Table& table, Shapes& shapes) {
  const auto cube = [&](Index n) {
    return shaped("f64", {shapes.near(n) + 2, shapes.near(n) + 2, shapes.near(n) + 2});
  };
  const std::string small = cube(16);
  table.ghosts("periodic-small", small, "periodic", 1, {best_peer(0.5)}).in_quick_run = true;
  table.ghosts("periodic-small-in-batch", small, "periodic", 1, no_loss).calls = Calls::in_batch;
  table.ghosts("periodic-medium", cube(32), "periodic", 1, no_loss);
  table.ghosts("periodic-large", cube(64), "periodic", 1, no_loss).in_quick_run = true;
}

void add_walls(Table& table, Shapes& shapes) {
  const std::string planes =
      shaped("f32", {shapes.one_of({4, 3, 5, 6}), shapes.near(300) + 6, shapes.near(500) + 6});
  table.ghosts("walls-2d", planes, "channels,mirror/negate=2,mirror/negate=1", 3, no_loss)
      .in_quick_run = true;
  // As in CloverLeaf: column-major fields, of which two are velocities.
  const std::string fields =
      shaped("f64", {shapes.near(101) + 4, shapes.near(90) + 4, shapes.near(8)}, "F");
  table.ghosts("walls-by-field", fields, "mirror/negate=1,mirror/negate=2,channels", 2, no_loss)
      .calls = Calls::for_each_channel;
}

void add_rows_and_records(Table& table, Shapes& shapes) {
  // The expert's loops are compiled for these lengths. With fewer rows, a branch predictor would
  // learn the mask.
  const Indices rows = {shapes.near(100'000), shapes.one_of({40, 24, 30, 36, 47, 60})};
  const Indices records = {shapes.near(10'000), shapes.one_of({10, 6, 7, 9, 12})};
  for (const Operation operation : {Operation::masked_fill, Operation::masked_copy}) {
    table.add(operation, "whole-rows", shaped("f32", rows), no_loss).mask_arrangement =
        Arrangement::per_row;
  }
  const std::string by_record = shaped("f64", records);
  table.copy("records-to-planes", by_record + "F = " + by_record, no_loss).in_quick_run = true;
  table.copy("planes-to-records", by_record + " = " + by_record + "F", no_loss);
}

}  // namespace

void add_one_thread_cases(Table& table, unsigned seed) {
  Shapes shapes(seed);
  add_images(table, shapes);
  add_periodic_halos(table, shapes);
  add_walls(table, shapes);
  add_rows_and_records(table, shapes);
}

}  // namespace perf
