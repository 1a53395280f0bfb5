/// \file
/// Chooses the kernel for the plans of a direct call, for Kokkos and OpenCL alike.
#pragma once

#include <string>

#include "core/plan/pieces.hpp"
#include "kernels/grid/faces/geometry.hpp"
#include "kernels/grid/flat/geometry.hpp"
#include "kernels/grid/tiles/geometry.hpp"
#include "kernels/grid/typed/geometry.hpp"
#include "kernels/grid/walk/geometry.hpp"

namespace stridefill::detail::grid {

/// Puts the faces of one boundary into as few launches as their size allows, which is one up to
/// `most_job_bytes`.
template <class Launcher>
void launch_faces(Plans faces, const Policy& policy, const Device& device, Launcher& launcher) {
  FacePacket packet;
  lay_out_rules(*faces.first, packet.rules);
  const int64_t bytes = faces.bytes();
  int count = 0;
  const auto flush = [&](Plans laid_out) {
    uint32_t threads = 0;
    for (int i = 0; i < most_folded_axes; ++i) {
      if (i >= count) packet.jobs[i].threads = 0;
      threads += packet.jobs[i].threads;
    }
    if (count > 0) launcher.faces(laid_out, packet, threads);
    count = 0;
  };
  for (const Plan& face : faces) {
    for_each_piece(face, most_job_bytes, [&](const Plan& piece) {
      lay_out_face(piece, policy, device, bytes, packet.jobs[count], packet.axes[count]);
      ++count;
      if (bytes > most_job_bytes) flush({&piece, 1});
    });
  }
  flush(faces);
}

/// Gives each typed plan a launch, which the faces of a boundary share as far as they can.
template <class Launcher>
void launch_typed(Plans plans, const Device& device, Launcher& launcher) {
  TypedLaunch launch;
  if (plans.bytes() > most_job_bytes) {
    for (const Plan& plan : plans) {
      for_each_piece(plan, most_job_bytes, [&](const Plan& piece) {
        launch.take({&piece, 1}, device);
        launcher.typed({&piece, 1}, launch);
      });
    }
    return;
  }
  while (plans.count > 0) {
    const std::size_t taken = launch.take(plans, device);
    launcher.typed({plans.first, taken}, launch);
    plans = {plans.first + taken, plans.count - taken};
  }
}

/// Lays the plans out, and gives each launch to one of the launcher's members:
/// - `typed(plans, TypedLaunch)`,
/// - `faces(plans, FacePacket, threads)`,
/// - `tiles(piece, kernel, TileJob)`,
/// - `flat(piece, kernel, FlatJob)`,
/// - `job(piece, kernel, Packet)`.
template <class Launcher>
void launch_plans(Plans plans, const Policy& policy, const Device& device, Launcher& launcher) {
  if (plans.first->work == works::ghost_cells) return launch_faces(plans, policy, device, launcher);
  if (plans.first->work.is_typed()) return launch_typed(plans, device, launcher);
  for (const Plan& plan : plans) {
    for_each_piece(plan, most_job_bytes, [&](const Plan& piece) {
      TileJob tiles;
      if (const int kernel = lay_out_tiles(piece, policy, device, tiles); kernel >= 0) {
        return launcher.tiles(piece, kernel, tiles);
      }
      // Several plans are small as a rule, and a launcher may join their jobs into one launch.
      FlatJob flat;
      if (const int kernel = plans.count == 1 ? lay_out_flat(piece, policy, device, flat) : -1;
          kernel >= 0) {
        return launcher.flat(piece, kernel, flat);
      }
      Packet packet;
      const int kernel = lay_out_walk(piece, policy, device, packet);
      launcher.job(piece, kernel, packet);
    });
  }
}

/// The kernel and width that a plan gets, and why.
std::string explain(const Plan& plan, const Policy& policy, const Device& device);

}  // namespace stridefill::detail::grid
