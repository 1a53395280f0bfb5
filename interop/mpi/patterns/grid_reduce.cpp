// Packs and unpacks what has been deposited in the ghost cells of a Cartesian halo.
//
// A rank sends each neighbour the ghosts that stand for its cells, and the points that the two
// share. It first folds its walls within the parcel, so that its own ghosts stay as they are. The
// receiver takes the parcels in groups, by the axes on cells that they have crossed, and within a
// group in the order of their directions. That order is the same from wherever one looks, so all
// the ranks that share a point add the same numbers in the same order. The parcels of a group
// seldom overlap, so they share a launch.

#include "grid.hpp"

namespace stridefill::mpi {
namespace {

using std::int64_t;

/// The phases of unpacking. That of a parcel is `first_parcel` plus its place in the order.
enum : int { folding, saving, clearing, first_parcel };

/// A bit for each axis.
using Axes = unsigned;
constexpr Axes all_axes = ~0U;

/// Cells that are folded together, and travel together.
struct Piece {
  Box owners;  ///< The cells that count once the walls are folded, without the skipped walls.
  Box cells;   ///< Those, with the ghosts of the walls.
  int64_t widths[2][max_rank] = {};
  Axes with_walls = 0;  ///< The axes on which skipped walls count as data.
};

bool copies(const BlockSide& side) noexcept {
  return side.rule.kind != Side::Kind::skip && side.rule.kind != Side::Kind::constant;
}

/// Whether a wall folds onto points that a neighbour holds too, or holds alone.
bool folds_onto_neighbour(const BlockAxis& axis, int side) noexcept {
  return axis.reach(side) > axis.interior().count - axis.shared();
}

/// Adds the walls of an axis along which the piece does not step.
void add_walls(Piece& piece, const BlockAxis& axis, int number) noexcept {
  piece.with_walls |= 1U << number;
  for (const int side : {low, high}) {
    const BlockSide& wall = axis.sides[side];
    if (!wall.is_wall() || wall.rule.kind == Side::Kind::constant) continue;
    piece.widths[side][number] = wall.width - (axis.reads_neighbour(side) ? 1 : 0);
    widen(piece.cells[number], side, piece.widths[side][number]);
  }
}

/// What a block sends `towards` a neighbour: on the axes that it steps along, the ghosts of those
/// in `ghosts`, and the shared point of those in `shared`. Towards `here` it is the block's own
/// share.
Piece piece_of(const Block& block, const Direction& towards, Axes ghosts, Axes shared) noexcept {
  Piece piece{block.interior(), block.interior()};
  for (int number = 0; number < block.axis_count; ++number) {
    const BlockAxis& axis = block.axes[number];
    const Axes own = 1U << number;
    const bool takes_walls = block.has_corners || (ghosts & ~own) == 0;
    if (axis.step(towards) == 0) {
      if (takes_walls) add_walls(piece, axis, number);
      continue;
    }
    const int side = side_towards(axis.step(towards));
    Range& owners = piece.owners[number];
    owners = {side == low ? owners.first : owners.first + owners.count, 0};
    if ((ghosts & own) != 0) widen(owners, side, axis.sides[side].width);
    if ((shared & own) != 0) widen(owners, 1 - side, axis.shared());
    piece.cells[number] = owners;
    if (takes_walls && owners.count > 0 && folds_onto_neighbour(axis, 1 - side)) {
      piece.cells[number] = {0, axis.extent};
      piece.widths[1 - side][number] = axis.sides[1 - side].width;
    }
  }
  return piece;
}

/// With corners there is one piece for each direction. Without, a piece has ghosts on one axis at
/// most.
template <class Visit>
void for_each_piece(const Block& block, const Direction& towards, const Visit& visit) {
  Axes on_cells = 0;
  Axes on_nodes = 0;
  for (int number = 0; number < block.axis_count; ++number) {
    const BlockAxis& axis = block.axes[number];
    if (axis.step(towards) != 0) (axis.on_nodes ? on_nodes : on_cells) |= 1U << number;
  }
  if (block.has_corners) return visit(piece_of(block, towards, all_axes, all_axes));
  visit(piece_of(block, towards, on_cells, on_nodes));
  if (on_cells == 0) visit(piece_of(block, towards, on_nodes, 0));
}

/// Calls `visit` with boxes that cover `owners`, and the skipped walls beside it on some axes.
template <class Visit>
void with_skipped_walls(const Block& block, Box owners, Axes axes, const Visit& visit) {
  for (int number = 0; number < block.axis_count; ++number) {
    for (const int side : {low, high}) {
      const BlockAxis& axis = block.axes[number];
      if ((axes >> number & 1U) == 0 || !axis.sides[side].is_skipped_wall()) continue;
      if (block.has_corners) {
        widen(owners[number], side, axis.sides[side].width);
      } else {
        Box slab = owners;
        slab[number] = axis.ghosts(side);
        visit(slab);
      }
    }
  }
  visit(owners);
}

/// The rules of the walls that copy, or null if there is none.
std::shared_ptr<const Boundary> folding_rules(const Block& block, const Element& element) {
  auto rules = std::make_shared<Boundary>();
  if (!block.has_corners) rules->without_corners();
  bool has_any = false;
  for (int number = 0; number < block.axis_count; ++number) {
    const BlockAxis& axis = block.axes[number];
    if (axis.on_nodes) rules->on_nodes(number);
    for (const int side : {low, high}) {
      if (axis.sides[side].has_neighbour || !copies(axis.sides[side])) continue;
      const Side rule = to_side(axis.sides[side].rule, element, block.channels, nullptr, nullptr);
      side == low ? rules->low(number, rule) : rules->high(number, rule);
      has_any = true;
    }
  }
  return has_any ? rules : nullptr;
}

void fold(const Block& block, const Piece& piece, const Place& cells,
          const std::shared_ptr<const Boundary>& rules, Op op, int phase, Script& script) {
  if (rules == nullptr) return;
  const auto count = static_cast<std::size_t>(block.axis_count);
  Fold arguments{{piece.widths[low], count}, {piece.widths[high], count}, rules, op};
  script.add({Step::Kind::fold,
              cells.marked(block.has_channels),
              {},
              {},
              std::make_shared<const Fold>(std::move(arguments)),
              phase});
}

/// Puts this rank's own share of each shared point aside, to be added in its turn, at `phase`.
void postpone_shared_points(const Block& block, const Place& array, int phase, Script& script) {
  Box rest = block.interior();
  for (int number = 0; number < block.axis_count; ++number) {
    for (const int side : {low, high}) {
      if (!block.axes[number].on_nodes || !block.axes[number].sides[side].has_neighbour) continue;
      Box plane = rest;
      Range& range = rest[number];
      plane[number] = {side == low ? range.first : range.first + range.count - 1, 1};
      widen(range, side, -1);
      with_skipped_walls(block, plane, ~(1U << number), [&](const Box& box) {
        const Place points = array.part(box);
        const Place saved = script.scratch(points);
        script.copy(saved, points, saving);
        script.add({Step::Kind::clear, points, {}, {}, nullptr, clearing});
        script.copy(points.accumulating(Op::sum), saved, phase);
      });
    }
  }
}

/// The axes that `direction` steps along, but for those on nodes. The last axis has the lowest bit.
int group_of(const Block& block, const Direction& direction) noexcept {
  int group = 0;
  for (const BlockAxis& axis : block.axes)
    group = 2 * group + (axis.step(direction) != 0 && !axis.on_nodes ? 1 : 0);
  return group;
}

/// What to add to an index of the block in `direction` to get the same point's index here.
int64_t shift_from(const BlockAxis& theirs, const BlockAxis& ours, int step) noexcept {
  const Range from = theirs.interior();
  const Range to = ours.interior();
  if (step == 0) return 0;
  return to.first - from.first + (step < 0 ? ours.shared() - from.count : to.count - ours.shared());
}

}  // namespace

void pack_deposits(const Block& block, const Place& array, const Topology& topology, Op op,
                   Script& script) {
  const auto rules = folding_rules(block, array.cells.element);
  for (const auto& neighbour : topology.neighbours) {
    const Direction& towards = neighbour.first;
    if (!meets(block, topology, towards, true)) continue;
    Channels negated;
    for (const BlockAxis& axis : block.axes) {
      if (axis.step(towards) == 0) continue;
      negated = combined(negated, axis.sides[side_towards(axis.step(towards))].rule.negated);
    }
    for_each_piece(block, towards, [&](const Piece& piece) {
      const Place parcel =
          script.parcel(neighbour.second, array.cells, piece.cells, block.memory_order);
      script.copy(parcel, array.part(piece.cells), negated, block.channels, 0);
      fold(block, piece, parcel, rules, op, 1, script);
    });
  }
}

void unpack_deposits(const Neighbourhood& around, const Place& array, Op op, Script& script) {
  const Block& block = *around.at(here).block;
  const Piece own = piece_of(block, here, 0, 0);
  fold(block, own, array.part(own.cells), folding_rules(block, array.cells.element), op, folding,
       script);
  const bool order_matters = op == Op::sum && !detail::is_integer_or_bool(block.type);
  // The sender sees each direction from the other end, so its order is the reverse of ours.
  const auto count = static_cast<int>(around.size());
  int place = count;
  for (auto entry = around.rbegin(); entry != around.rend(); ++entry) {
    const Direction& direction = entry->first;
    const Block& sender = *entry->second.block;
    const int phase = first_parcel + group_of(block, direction) * count + --place;
    if (direction == here) {
      if (order_matters) postpone_shared_points(block, array, phase, script);
      continue;
    }
    for_each_piece(sender, opposite(direction), [&](const Piece& piece) {
      const Place parcel =
          script.parcel(entry->second.rank, array.cells, piece.cells, sender.memory_order);
      with_skipped_walls(sender, piece.owners, piece.with_walls, [&](const Box& box) {
        Box from = box;
        Box to = box;
        for (int number = 0; number < block.axis_count; ++number) {
          const BlockAxis& axis = block.axes[number];
          from[number].first -= piece.cells[number].first;
          to[number].first += shift_from(sender.axes[number], axis, axis.step(direction));
        }
        script.copy(array.part(to).accumulating(op), parcel.part(from), phase);
      });
    });
  }
}

}  // namespace stridefill::mpi
