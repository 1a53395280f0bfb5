#include "kernels/grid/faces/geometry.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "kernels/grid/alignment.hpp"
#include "kernels/grid/tuning.hpp"

namespace stridefill::detail::grid {
namespace {

/// The widest word that the face kernel moves.
constexpr int64_t widest_word = 16;

/// On a GPU, the outermost axis that is not folded, so that a warp stays on neighbouring addresses.
/// On a CPU, the innermost such axis that is long enough to share the cost of folding.
int walked_axis(const Plan& face, const Device& device) noexcept {
  int walked = no_axis;
  for (int i = 0; i < face.rank; ++i) {
    if (face.rules_of(i) >= 0) continue;
    if (device.is_gpu() || walked == no_axis ||
        face.axes[walked].extent < tuning::words_in_flight) {
      walked = i;
    }
  }
  return walked;
}

int64_t words_per_thread(const Policy& policy, const Device& device, int64_t words) noexcept {
  if (!device.is_gpu()) return policy.rows_per_item;
  // Threads take several words only once the device is half full. Sooner would leave a small halo
  // waiting on a few long threads; later would repeat the folding that a walk shares.
  return std::clamp<int64_t>(2 * words / tuning::resident_threads(device), 1,
                             tuning::words_in_flight);
}

}  // namespace

void lay_out_face(const Plan& face, const Policy& policy, const Device& device,
                  int64_t launch_bytes, FaceJob& job, FaceAxis* axes) noexcept {
  const int64_t width = std::min({aligned_word(face), widest_word, int64_t{policy.store_bytes}});
  job = FaceJob{};
  job.origin = origin_of(face.dst, device);
  job.width = static_cast<uint8_t>(width);
  job.words = divisor_of(face.run / width);
  job.rank = static_cast<uint8_t>(face.rank);
  job.own = static_cast<uint8_t>(face.face.own);
  job.gap = face.face.gap;
  job.gap_at = static_cast<uint32_t>(face.face.gap_at);
  for (int k = 0; k < most_folded_axes; ++k) {
    job.first[k] = face.face.first[k];
    job.axis_of[k] =
        static_cast<uint8_t>(face.face.axis_of[k] < 0 ? no_axis : face.face.axis_of[k]);
  }
  // Only the channels below 256 can differ from each other.
  job.first_channel = static_cast<uint32_t>(std::min<int64_t>(face.selector.offset, INT32_MAX / 2));
  job.channel_axis = no_axis;
  job.walk_axis = static_cast<uint8_t>(walked_axis(face, device));
  job.walks_in_a_row = !device.is_gpu();
  job.per_thread = 1;
  job.threads = job.words.value;
  for (int i = 0; i < face.rank; ++i) {
    const Axis& axis = face.axes[i];
    int64_t threads = axis.extent;
    if (i == job.walk_axis) {
      threads = divide_up(axis.extent, words_per_thread(policy, device, launch_bytes / width));
      job.walk_extent = static_cast<uint32_t>(axis.extent);
      job.per_thread = static_cast<uint32_t>(divide_up(axis.extent, threads));
    }
    if (axis.selector != 0) {
      job.channel_axis = static_cast<uint8_t>(i);
      job.channel_step = static_cast<int8_t>(axis.selector);
    }
    axes[i] = {axis.dst, divisor_of(threads)};
    job.threads *= static_cast<uint32_t>(threads);
  }
}

std::size_t lay_out_rules(const Plan& face, FaceRules& rules) noexcept {
  const BoundaryRules& given = *face.face.rules;
  std::copy_n(given.axes, most_folded_axes, rules.axes);
  rules.element = divisor_of(face.period);
  std::fill_n(rules.signs, 4, 0);
  if (face.signs != nullptr) unroll(face.signs, face.period, rules.signs, 4);
  const auto constant_bytes = static_cast<std::size_t>(given.constant_bytes);
  std::memcpy(rules.constants, given.constants, constant_bytes);
  return offsetof(FaceRules, constants) + constant_bytes;
}

}  // namespace stridefill::detail::grid
