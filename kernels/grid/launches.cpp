#include "kernels/grid/launches.hpp"

#include "core/interface/message.hpp"

namespace stridefill::detail::grid {
namespace {

/// Stands in for a backend, and describes the first launch.
struct Explainer {
  const Policy& policy;
  const Device& device;
  std::string text{};
  int64_t launches = 0;

  void faces(Plans /*plans*/, const FacePacket& packet, uint32_t threads) {
    if (launches++ > 0) return;
    text = concatenate("kernel: ghost cells, in one launch with the other faces; width ",
                       int{packet.jobs[0].width}, " bytes; ", threads, " threads take up to ",
                       packet.jobs[0].per_thread, " words each");
  }

  void typed(Plans /*plans*/, const TypedLaunch& launch) {
    if (launches++ > 0) return;
    text = concatenate("kernel: typed", launch.has_tiles ? ", in tiles" : "", "; ", launch.threads,
                       " threads");
  }

  void tiles(const Plan& /*piece*/, int /*kernel*/, const TileJob& job) {
    if (launches++ > 0) return;
    text =
        concatenate("kernel: tiles, as the source is in another order; ", job.tiles, " tiles of ",
                    job.tile_x, " by ", job.tile_y, " runs pass through scratch memory, with ",
                    "loads of ", job.width * job.source.lanes, " and stores of ",
                    job.width * job.destination.lanes, " bytes");
  }

  void flat(const Plan& /*piece*/, int kernel, const FlatJob& job) {
    if (launches++ > 0) return;
    const FlatShape shape = flat_shape_of_kernel(kernel);
    text = concatenate(
        "kernel: flat, width ", shape.width, " bytes; ", job.threads, " threads take ", shape.items,
        shape.words > 1 ? " pixel" : " word", shape.items > 1 ? "s each" : " each",
        job.prefetch != prefetch_nothing ? "; partly written sectors are prefetched" : "",
        job.inputs_leave_first ? "; the inputs leave the cache first" : "");
  }

  void job(const Plan& piece, int /*kernel*/, const Packet& /*packet*/) {
    if (launches++ == 0) text = explain_walk(piece, policy, device);
  }
};

}  // namespace

std::string explain(const Plan& plan, const Policy& policy, const Device& device) {
  Explainer explainer{policy, device};
  launch_plans({&plan, 1}, policy, device, explainer);
  if (explainer.launches == 1) return explainer.text;
  return concatenate(explainer.text, ", in each of ", explainer.launches, " launches");
}

}  // namespace stridefill::detail::grid
