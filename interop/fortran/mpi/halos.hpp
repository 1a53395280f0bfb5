/// \file
/// The types of halos.f90.
#pragma once

#include <stridefill/mpi_halo.hpp>

#include "interop/fortran/binding/argument.hpp"

namespace stridefill::fortran {

/// What the module's `sf_lists` or `sf_parts` points at.
template <class Given, class Connected>
struct Links {
  Given given;  ///< Since the last `connect`.
  Connected connected;
};

using Lists = Links<HaloLists, ConnectedLists>;
using Parts = Links<HaloParts, Halo>;

/// What a handle points at. A null one is made at its first use.
template <class Handle>
Handle& made(Handle** handle) {
  if (*handle == nullptr) *handle = new Handle;
  return **handle;
}

/// Reads an `sf_halo`.
Halo to_halo(const void* packed);

/// The axes of the argument `dims`, in which 0 stands for none.
IndexList to_axes(const Argument& dims);
/// One of the module's `sf_op_` constants. It is a sum if the argument is absent.
Op to_op(const char* name, const Argument& op);
/// Throws unless the argument is absent, an `sf_side` or an `sf_boundary`.
void check_is_rule(const Argument& boundary);

}  // namespace stridefill::fortran
