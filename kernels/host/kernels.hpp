/// \file
/// The host kernels. A *short* run has up to a cache line.
#pragma once

#include "kernels/host/piece.hpp"
#include "kernels/host/stores.hpp"

namespace stridefill::detail::host {

using Kernel = void(const Piece& piece, Stores stores) noexcept;

Kernel write_long_runs;     ///< Any work: one decision for each run, then vectors.
Kernel write_strided_runs;  ///< A fill or a copy: one loop for each row.
Kernel fill_by_table;       ///< Short rows of a fill, or matrices that each lie within a block.
Kernel write_identity_rows;
Kernel write_matrix_pattern;  ///< Many small matrices as one repeating pattern.
Kernel write_masked_blocks;   ///< 64 runs of a row at once. Also a fill with narrow gaps.
Kernel write_masked_table;    ///< The same for runs that lie apart.
Kernel write_masked_tiles;    ///< The same for a mask or a source in another order.
Kernel write_masked_scalars;  ///< A small masked call, or one that flips signs.
Kernel copy_shuffled;  ///< Rows that are reversed, broadcast, or split into or joined from planes.
Kernel copy_tiles;     ///< Short runs in another order, or in short rows.
Kernel write_indexed;  ///< Short runs that an index list moves.
Kernel write_face;     ///< Ghost cells.

// Typed work.
Kernel combine_lines;  ///< Converts or accumulates.
Kernel combine_tiles;  ///< The same for a source in another order.
Kernel scatter_combining;
Kernel write_walls;
Kernel gather_ghosts;  ///< Into their owners.

struct NamedKernel {
  Kernel* kernel;
  const char* name;
  bool is_scalar;  ///< Whether it moves short runs one by one.
};

inline constexpr NamedKernel all_kernels[] = {
    {write_long_runs, "long runs", false},
    {write_strided_runs, "strided runs", true},
    {fill_by_table, "table of offsets", true},
    {write_identity_rows, "identity rows", false},
    {write_matrix_pattern, "matrix pattern", false},
    {write_masked_blocks, "masked blocks", false},
    {write_masked_table, "masked table", true},
    {write_masked_tiles, "masked tiles", false},
    {write_masked_scalars, "masked scalars", true},
    {copy_shuffled, "shuffled rows", false},
    {copy_tiles, "tiles", false},
    {write_indexed, "indexed runs", true},
    {write_face, "ghost cells", false},
    {combine_lines, "typed lines", false},
    {combine_tiles, "typed tiles", false},
    {scatter_combining, "typed scatter", true},
    {write_walls, "walls", false},
    {gather_ghosts, "ghosts into owners", false},
};

}  // namespace stridefill::detail::host
