// The suite "real": shapes that simulation codes have.

#include <cmath>

#include "cases/case_table.hpp"

namespace perf {
namespace {

const std::vector<Target> no_loss = {best_peer(1)};

void add_grids(Table& table) {
  table.fill("velocities-of-blocks", "f64[64,5,40,40,40][:,1:4,4:-4,4:-4,4:-4]", no_loss)
      .in_quick_run = true;
  table.fill("small-interior", "f64[70,70,70][3:-3,3:-3,3:-3]", {best_peer(0.97)}).in_quick_run =
      true;
  table.fill("one-field-of-five", "f64[196,196,196,5][2:-2,2:-2,2:-2,4]", no_loss);
  table.fill("plane-of-four-fields", "f64[4,1004,4004][:,2:-2,2:-2]", no_loss);
  table.fill("upper-levels", "f64[500000,64][:,:20]", no_loss);
  table.fill("fast-face", "f64[5,260,260,260][:,:,:,:2]", no_loss);
  table.copy("blocks-to-next-stage",
             "f64[64,5,40,40,40][:,:,4:-4,4:-4,4:-4] = f64[64,5,40,40,40][:,:,4:-4,4:-4,4:-4]",
             no_loss);
  table.copy("coarse-from-fine", "f64[128,128,128] = f64[256,256,256][::2,::2,::2]", no_loss);
}

void add_particles(Table& table, Index count) {
  table.fill("3-columns-of-16", shaped("f32", {count, 16}, "[:,12:15]"), no_loss).in_quick_run =
      true;
  table.fill("3-columns-of-4", shaped("f64", {count, 4}, "[:,:3]"), no_loss);
  table.copy("3-columns-of-8",
             shaped("f32", {count, 3}, " = ") + shaped("f32", {count, 8}, "[:,4:7]"), no_loss);
  const std::string points = shaped("f64", {count, 3});
  table.add(Operation::fill_indexed, "rows-of-3", points, no_loss).in_quick_run = true;
  table.add(Operation::fill_indexed, "rows-of-3-shuffled", points, no_loss).shuffles_indices = true;
  table.add(Operation::fill_indexed, "rows-of-3-column-major", points + "F", no_loss);
  table.add(Operation::fill_indexed, "runs-of-8", shaped("f64", {8 * count}), no_loss).index_run =
      8;
  table.add(Operation::masked_fill, "whole-rows-of-3", points, no_loss).mask_arrangement =
      Arrangement::per_row;
}

/// Cells and levels of an ocean mesh, under masks of `int` and of other sizes.
void add_wide_masks(Table& table, Index cells) {
  const std::string array = shaped("f32", {cells, 47});
  for (const Operation operation : {Operation::masked_fill, Operation::masked_copy}) {
    for (const MaskKind kind : {MaskKind::thirty, MaskKind::runs, MaskKind::sparse}) {
      const Target target = kind == MaskKind::thirty ? best_peer(1) : limit(0.9);
      Case& c = table.add(operation, "int-mask-" + name_of(kind, mask_names), array, {target});
      c.mask = kind;
      c.mask_bytes = 4;
    }
  }
  for (const Index bytes : {2, 8}) {
    Case& c = table.add(Operation::masked_fill, std::to_string(bytes) + "-byte-mask-runs", array,
                        {limit(0.9)});
    c.mask = MaskKind::runs;
    c.mask_bytes = bytes;
  }
}

/// The fixed cost of a strided call, and the size from which it should not show.
void add_small_calls(Table& table, bool is_gpu) {
  table.fill("tiny-rank-4", "f64[4,4,4,4][1:3,1:3,1:3,1:3]");
  table.fill("8KiB-interior", "f64[12,12,20][2:-2,2:-2,2:-2]", {best_peer(is_gpu ? 0.97 : 1)});
}

/// Sizes that a large last-level cache can still hold, where streaming stores would lose.
void add_cached_fills(Table& table) {
  for (const Index megabytes : {100, 150, 200, 250}) {
    const std::string name = std::to_string(megabytes) + "MB";
    const Index doubles = megabytes * 1'000'000 / 8;
    const auto side = static_cast<Index>(std::sqrt(doubles));
    table.fill(name, shaped("f64", {doubles}), no_loss);
    table.identity(name, shaped("f64", {side, side}), no_loss);
  }
}

}  // namespace

void add_real_cases(Table& table, const Device& device) {
  add_grids(table);
  add_particles(table, (device.is_gpu ? 8 : 2) * mebi);
  add_wide_masks(table, device.is_gpu ? 2'000'003 : 500'003);
  add_small_calls(table, device.is_gpu);
  if (!device.is_gpu) add_cached_fills(table);
}

}  // namespace perf
