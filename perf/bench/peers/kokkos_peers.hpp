/// \file
/// What a Kokkos user writes today. Each part has its own file, so that they compile side by side.
#pragma once

#include "peers/elements.hpp"
#include "peers/implementation.hpp"

namespace perf {

// The lambdas for any layout, by the kind of operation.
Work fill_lambda(const Device& device, const Case& c, const Handles& handles);
Work masked_lambda(const Device& device, const Case& c, const Handles& handles);
Work copy_lambdas(const Device& device, const Case& c, const Handles& handles);
Work indexed_lambda(const Device& device, const Case& c, const Handles& handles);
Work ghost_lambdas(const Device& device, const Case& c, const Handles& handles);
/// For the built-in batch: blocks of doubles, with an axis of channels and then a cube. An
/// iteration sets one element, or `by_cells` all the channels of a cell.
Work fused_ghost_lambda(const Device& device, const Case& c, const Handles& handles, bool by_cells);

/// Adds `deep_copy` of a value, if it is compiled for the case's type and rank.
void add_deep_copy_of_value(const Device& device, const Case& c, Implementations& list);
/// Adds `deep_copy` between Views, likewise.
void add_deep_copy_of_views(const Device& device, const Case& c, Implementations& list);
/// stridefill's contiguous fill of doubles, with the cost of adapting the View and the space.
Implementation own_fill_of_view(const Device& device, const Layout& run);

}  // namespace perf
