#pragma once

namespace stridefill::detail::host {

/// How the policy shapes one launch.
struct Stores {
  int bytes;       ///< The widest store.
  bool streaming;  ///< Whether whole cache lines should go past the cache.
  /// Whether the whole launch is so small that prefetches would cost more than they save.
  bool small = false;
};

}  // namespace stridefill::detail::host
