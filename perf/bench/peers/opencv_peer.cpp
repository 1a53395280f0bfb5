// OpenCV's setTo, copyTo, transpose and setIdentity: on a Mat, and on a UMat over the same cl_mem.

#include <algorithm>
#include <climits>
#include <map>
#include <numeric>

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include "peers/implementation.hpp"

#ifdef PERF_HAS_OPENCL
#include "peers/opencl_info.hpp"
#endif

namespace perf {
namespace {

/// A contiguous array is cut into rows of at most this many pixels: OpenCV's kernels multiply in
/// 24 bits.
constexpr Index longest_row = 16384;

bool is_transpose(const Case& c) {
  const Layout source = nest_loops(operands_of(c))[2];
  return c.operation == Operation::copy && source.rank() == 2 && source.strides[1] == 1;
}

/// The operands as images, each with extents (columns, rows) and strides (1, pitch).
Layouts as_images(const Case& c) {
  if (c.operation == Operation::set_identity) {
    const Layout matrix = layout_of(c.array);
    const Layout image{matrix.offset,
                       {matrix.extents.rbegin(), matrix.extents.rend()},
                       {matrix.strides.rbegin(), matrix.strides.rend()}};
    return {image, image, image};
  }
  Layouts images = nest_loops(operands_of(c));
  if (is_transpose(c)) {
    std::swap(images[2].extents[0], images[2].extents[1]);
    std::swap(images[2].strides[0], images[2].strides[1]);
  }
  for (Layout& image : images) {
    if (image.strides != Indices{1}) continue;
    const Index count = image.count();
    const Index columns = count <= longest_row ? count : std::gcd(count, longest_row);
    image = {image.offset, {columns, count / columns}, {1, columns}};
  }
  return images;
}

bool is_image(const Layout& image) {
  return image.rank() == 2 && image.strides[0] == 1 && image.strides[1] >= image.extents[0] &&
         image.end() <= INT_MAX;
}

int narrow(Index number) { return static_cast<int>(number); }

cv::Mat host_image(void* memory, const Layout& image, int type) {
  const Index size = CV_ELEM_SIZE(type);
  return {narrow(image.extents[1]), narrow(image.extents[0]), type,
          static_cast<unsigned char*>(memory) + image.offset * size,
          static_cast<std::size_t>(image.strides[1] * size)};
}

template <class Image>
std::function<void()> call_of(const Case& c, const Handles& handles, int depth,
                              Image (*wrap)(void*, const Layout&, int)) {
  const Layouts images = as_images(c);
  const int type = CV_MAKETYPE(depth, narrow(c.array.channels));
  Image dst = wrap(handles.destination, images[0], type);
  const Image mask = c.has_mask() ? wrap(handles.mask, images[1], CV_8UC1) : Image();
  if (c.has_source()) {
    const Image src = wrap(handles.source, images[2], type);
    if (is_transpose(c)) return [=]() mutable { cv::transpose(src, dst); };
    return [=]() mutable { src.copyTo(dst, mask); };
  }
  if (c.operation == Operation::set_identity) {
    return [=]() mutable { cv::setIdentity(dst, cv::Scalar::all(1)); };
  }
  cv::Scalar value;
  for (int i = 0; i < c.array.channels; ++i) value[i] = fill_number(i);
  if (c.has_mask()) return [=]() mutable { dst.setTo(value, mask); };
  return [=]() mutable { dst.setTo(value); };
}

#ifdef PERF_HAS_OPENCL
cv::UMat opencl_image(void* memory, const Layout& image, int type) {
  const Index pitch = image.strides[1];
  const cv::Rect region(narrow(image.offset % pitch), narrow(image.offset / pitch),
                        narrow(image.extents[0]), narrow(image.extents[1]));
  cv::UMat whole;
  cv::ocl::convertFromBuffer(memory, static_cast<std::size_t>(pitch * CV_ELEM_SIZE(type)),
                             region.br().y, narrow(pitch), type, whole);
  return whole(region);
}

/// OpenCV keeps a queue of its own, in our context.
void attach_opencv(const Device& device) {
  const OpenclHandles cl(device.queue);
  static cl_context attached = nullptr;
  if (attached == cl.context) return;
  check_opencl(clRetainContext(cl.context), "clRetainContext");  // OpenCV takes one reference.
  cv::ocl::attachContext(opencl_text(clGetPlatformInfo, cl.platform, CL_PLATFORM_NAME), cl.platform,
                         cl.context, cl.device);
  attached = cl.context;
  if (!cv::ocl::useOpenCL()) throw std::runtime_error("OpenCV's OpenCL path is switched off");
}

/// Doubles are left out, since OpenCV takes them to the CPU.
void add_opencl_path(const Device& device, const Case& c, int depth, Implementations& list) {
  const auto fits = [&](const Layout& image) {
    const Index pitch = image.strides[1];
    return image.offset % pitch + image.extents[0] <= pitch &&
           image.end() * c.array.element_size() <= INT_MAX;
  };
  const Layouts images = as_images(c);
  if (depth == CV_64F || !fits(images[0]) || !fits(images[2])) return;
  list.push_back({opencv_name, [&, depth](const Handles& handles) -> Work {
                    attach_opencv(device);
                    return {call_of(c, handles, depth, opencl_image), cv::ocl::finish};
                  }});
}
#endif

}  // namespace

void add_opencv_peer(const Device& device, const Case& c, Implementations& list) {
  static const std::map<std::string, int> depths = {
      {"u8", CV_8U},   {"i8", CV_8S},   {"u16", CV_16U}, {"i16", CV_16S},
      {"i32", CV_32S}, {"f32", CV_32F}, {"f64", CV_64F}};
  const auto found = depths.find(c.array.type);
  const bool is_offered = c.is({Operation::fill, Operation::masked_fill, Operation::masked_copy,
                                Operation::set_identity, Operation::copy});
  if (found == depths.end() || !is_offered || c.part != stridefill::Part::full ||
      c.mask_bytes > 1) {
    return;
  }
  const Layouts images = as_images(c);
  if (!std::all_of(images.begin(), images.end(), is_image)) return;
  const int depth = found->second;
  if (device.takes_host_pointers()) {
    list.push_back({opencv_name, [&c, depth](const Handles& handles) -> Work {
                      return {call_of(c, handles, depth, host_image)};
                    }});
  }
#ifdef PERF_HAS_OPENCL
  if (device.is_opencl()) add_opencl_path(device, c, depth, list);
#endif
}

std::string opencv_version() { return cv::getVersionString(); }

}  // namespace perf
