#pragma once

namespace stridefill::detail::host {

/// How the policy shapes one launch.
struct Stores {
  int bytes;       ///< The widest store.
  bool streaming;  ///< Whether whole cache lines should go past the cache.
};

}  // namespace stridefill::detail::host
