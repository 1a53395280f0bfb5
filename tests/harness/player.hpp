/// \file
/// Plays a scene's steps on the library.
#pragma once

#include <string>
#include <vector>

#include "scene.hpp"

namespace stridefill::test {

/// Where each of a scene's allocations starts.
using Places = std::vector<Memory>;

Value value_of(const Paint& paint, const Element& element);

void call(const Queue& queue, const Step& step, const Places& places);
Batch::Entry record(Batch& batch, const Step& step, const Places& places);
/// What a `DryRun` says of the step.
std::string plan_of(const Queue& queue, const Step& step, const Places& places);

/// Empty if `actual` is `expected`. Else tells the first wrong byte, with the steps that write
/// nearest to it and their plans.
std::string difference(const Queue& queue, const Scene& scene, const Places& places,
                       const std::vector<Bytes>& expected, const std::vector<Bytes>& actual);

enum class Way { one_by_one, as_batch };

/// Holds scenes in `Buffer`s, which it reuses for those that have guard bytes.
class Stage {
 public:
  explicit Stage(const Queue& queue) : queue_(queue) {}

  /// Uploads the scene's memory.
  const Places& load(const Scene& scene);
  /// Downloads it again, and gives its `difference` from `expected`.
  std::string compare(const Queue& queue, const Scene& scene, const std::vector<Bytes>& expected);
  /// Loads, takes the steps under `policy`, and compares.
  std::string play(const Scene& scene, const std::vector<Bytes>& expected, const Policy& policy,
                   Way way);

 private:
  Queue queue_;
  std::vector<Buffer<unsigned char>> buffers_;
  Bytes host_allocation_;
  Places places_;
  std::vector<Bytes> downloads_;
};

}  // namespace stridefill::test
