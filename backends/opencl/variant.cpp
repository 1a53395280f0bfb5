#include "backends/opencl/variant.hpp"

#include "core/interface/message.hpp"

namespace stridefill::detail::opencl {

Variant Variant::alone(int kernel) noexcept {
  Variant variant;
  variant.kernels[static_cast<std::size_t>(kernel)] = true;
  return variant;
}

Variant Variant::general(int buffers, const DeviceFacts& facts) noexcept {
  Variant variant = alone(grid::face_kernel);
  variant.buffers = buffers;
  for (int kernel = 0; kernel < grid::job_kernel_count; ++kernel) {
    variant.kernels[static_cast<std::size_t>(kernel)] =
        grid::kernel_exists(kernel, facts.grid.widest_store) &&
        grid::work_of_kernel(kernel).what != what_count;
  }
  return variant;
}

std::string Variant::definitions(const DeviceFacts& facts) const {
  std::string text =
      concatenate("#define ON_CPU ", facts.is_cpu ? 1 : 0, "\n#define WARP ",
                  1 << facts.grid.warp_shift, "\n#define HAS_PTX ", facts.has_ptx ? 1 : 0, "\n");
  std::string jobs;
  for (int kernel = 0; kernel < grid::kernel_count; ++kernel) {
    if (!kernels[static_cast<std::size_t>(kernel)]) continue;
    if (kernel >= grid::first_typed_kernel) {
      text += concatenate("#define TYPED ", kernel - grid::first_typed_kernel, "\n");
    } else if (kernel >= grid::first_flat_kernel) {
      const Work work = grid::flat_work_of_kernel(kernel);
      const grid::FlatShape shape = grid::flat_shape_of_kernel(kernel);
      text += concatenate("#define FLAT ", work.which == which_masked ? 1 : 0, ", ",
                          work.what == what_source ? 1 : 0, ", ", shape.width, ", ", shape.words,
                          ", ", shape.items, "\n");
    } else if (kernel >= grid::first_tile_kernel) {
      text += concatenate("#define TILE_WIDTH ", grid::tile_width_of_kernel(kernel), "\n");
    } else if (kernel == grid::face_kernel) {
      text += buffers > 0 ? concatenate("#define FACE_KERNEL ", kernel, "\n") : "#define FACES\n";
    } else {
      const Work work = grid::work_of_kernel(kernel);
      const grid::Shape shape = grid::shape_of_kernel(kernel);
      jobs += concatenate(" X(", kernel, ", ", int{work.which}, ", ", int{work.what}, ", ",
                          int{work.where}, ", ", shape.width, ", ", shape.lanes, ", ",
                          shape.mask_bytes, ")");
    }
  }
  if (buffers == 0)
    return jobs.empty() ? text : concatenate(text, "#define ONE_JOB(X)", jobs, "\n");
  text += concatenate("#define EACH_JOB(X)", jobs, "\n#define BUFFERS ", buffers,
                      "\n#define EACH_BUFFER(X)");
  for (int i = 0; i < buffers; ++i) text += concatenate(" X(", i, ")");
  return text + "\n";
}

}  // namespace stridefill::detail::opencl
