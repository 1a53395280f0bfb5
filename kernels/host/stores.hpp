#pragma once

namespace stridefill::detail::host {

/// How one launch stores.
struct Stores {
  int bytes;           ///< The widest store.
  bool streaming;      ///< Whether whole cache lines should go past the cache.
  bool small = false;  ///< Whether the launch fits the first-level cache, and needs no prefetch.
  bool masked =
      false;  ///< Whether any subset of a vector's bytes can be stored. `run_piece` sets it.
};

}  // namespace stridefill::detail::host
