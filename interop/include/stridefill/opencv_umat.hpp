/// \file
/// `cv::UMat` as an array, and the replacements of <stridefill/opencv.hpp> for it.
/// Its memory is a `cl_mem` of OpenCV's context, or host memory where OpenCV runs without OpenCL.
/// The calling thread then writes it. A mask or source in host memory is uploaded first.
///
/// OpenCV learns of a write when the call is made or recorded. So if you map the image with
/// `getMat` between runs of a batch, call `image.handle(cv::ACCESS_RW)` before the next run. An
/// image that is still mapped is refused.
#pragma once

#include <opencv2/core/ocl.hpp>

#include <cstdint>
#include <utility>

#include <stridefill/opencl.hpp>
#include <stridefill/opencv.hpp>

namespace stridefill {
namespace detail {

inline bool has_opencl_buffer(const cv::UMat& image) {
  return image.u != nullptr && image.u->handle != nullptr;
}

inline Memory memory_of_umat(const cv::UMat& image, cv::AccessFlag access) {
  if (image.u == nullptr) return {};
  const auto offset = static_cast<std::int64_t>(image.offset);
  if (!has_opencl_buffer(image)) return {MemoryKind::host, image.u->data, offset};
  if (image.u->refcount != 0) {
    throw Error("stridefill::view: the cv::UMat is mapped; release the cv::Mat from its getMat");
  }
  return {MemoryKind::opencl, image.handle(access), offset};
}

}  // namespace detail

/// Makes `cv::UMat` an array. OpenCV is told that it will be written unless it is const.
template <>
struct ArrayAdapter<cv::UMat> {
  /// The image's pixels, to write.
  static View<void> view(cv::UMat& image) {
    return detail::view_of_opencv(image, detail::memory_of_umat(image, cv::ACCESS_RW));
  }
  /// The image's pixels, to read.
  static View<const void> view(const cv::UMat& image) {
    return detail::view_of_opencv(image, detail::memory_of_umat(image, cv::ACCESS_READ));
  }
  /// A header that shares the pixels.
  static cv::UMat owner(const cv::UMat& image) { return image; }
};

namespace opencv {

/// The OpenCL queue that OpenCV uses on this thread, so that our work is ordered with its own.
inline cl_command_queue command_queue() {
  return static_cast<cl_command_queue>(cv::ocl::Queue::getDefault().ptr());
}

}  // namespace opencv

namespace detail {

/// Runs a call on OpenCV's OpenCL queue. Its members are those of `OpenCvOnHost`.
struct OpenCvOnDevice {
  using Image = cv::UMat;

  static cl_command_queue queue() { return opencv::command_queue(); }

  static Image image_of(cv::InputArray array) {
    if (array.isUMat() && has_opencl_buffer(array.getUMat())) return array.getUMat();
    // Copied rather than wrapped, since the host's array may be gone before the work has run.
    Image copy;
    array.copyTo(copy);
    return copy;
  }

  static View<void> written(const Image& image) {
    return view_of_opencv(image, memory_of_umat(image, cv::ACCESS_RW), 2);
  }
  static View<void> masked(const Image& image) { return written(image); }
  static View<const void> read(const Image& image) {
    return view_of_opencv(image, memory_of_umat(image, cv::ACCESS_READ), 2);
  }
};

/// Gives `call` the place where `dst` is written: the device, unless OpenCL is switched off or
/// `dst` was allocated while it was.
template <class Call>
void in_place_of(const cv::UMat& dst, const Call& call) {
  if (cv::ocl::useOpenCL() && (dst.u == nullptr || has_opencl_buffer(dst))) {
    call(OpenCvOnDevice());
  } else {
    call(OpenCvOnHost());
  }
}

template <class Src, class Mask>
void copy_to_umat(const Src& src, cv::OutputArray dst, const Mask& mask) {
  in_place_of(dst.getUMatRef(), [&](auto place) {
    opencv_copy_to<decltype(place)>(as_opencv_input<cv::UMat>(src), dst,
                                    as_opencv_input<cv::UMat>(mask));
  });
}

inline void copy_make_border_to_umat(cv::InputArray src, cv::OutputArray dst,
                                     const OpenCvBorder& border, int border_type,
                                     const cv::Scalar& value) {
  in_place_of(dst.getUMatRef(), [&](auto place) {
    opencv_copy_make_border<decltype(place)>(src, dst, border, border_type, value);
  });
}

}  // namespace detail

// A `cv::UMat` destination is written on OpenCV's OpenCL queue, or on the calling thread where
// OpenCL is switched off. A mask or source in host memory is uploaded first.
namespace opencv {

/// `dst.setTo(value, mask)`, by the rules for a `cv::Mat`.
template <class V = detail::OpenCvList, class Mask = cv::UMat>
void set_to(const cv::UMat& dst, const V& value, const Mask& mask = {}) {
  detail::in_place_of(dst, [&](auto place) {
    detail::opencv_set_to<decltype(place)>(dst, detail::as_opencv_value(value),
                                           detail::as_opencv_input<cv::UMat>(mask));
  });
}

/// The same for `exclusive(image)`. A device gains nothing by that mark.
template <class V = detail::OpenCvList, class Mask = cv::UMat>
void set_to(const View<void, cv::UMat>& dst, const V& value, const Mask& mask = {}) {
  set_to(detail::exclusive_image("set_to", dst), value, mask);
}

/// `src.copyTo(dst, mask)`, by the rules for a `cv::Mat`.
template <class Src = cv::UMat, class Mask = cv::UMat>
void copy_to(const Src& src, cv::UMat& dst, const Mask& mask = {}) {
  detail::copy_to_umat(src, dst, mask);
}

/// The same into an image that cannot be allocated anew.
template <class Src = cv::UMat, class Mask = cv::UMat>
void copy_to(const Src& src, const cv::UMat& dst, const Mask& mask = {}) {
  detail::copy_to_umat(src, dst, mask);
}

/// The same into `exclusive(image)`.
template <class Src = cv::UMat, class Mask = cv::UMat>
void copy_to(const Src& src, View<void, cv::UMat>&& dst, const Mask& mask = {}) {
  detail::copy_to_umat(src, detail::exclusive_image("copy_to", dst), mask);
}

/// The same into a region, such as `image(rect)`.
template <class Src = cv::UMat, class Mask = cv::UMat>
void copy_to(const Src& src, cv::UMat&& dst, const Mask& mask = {}) {
  detail::copy_to_umat(src, std::as_const(dst), mask);
}

/// `cv::setIdentity(dst, scalar)`, by the rules for a `cv::Mat`.
inline void set_identity(const cv::UMat& dst, const cv::Scalar& scalar = cv::Scalar(1)) {
  detail::in_place_of(
      dst, [&](auto place) { detail::opencv_set_identity<decltype(place)>(dst, scalar); });
}

/// `cv::copyMakeBorder`, by the rules for a `cv::Mat`.
inline void copy_make_border(cv::InputArray src, cv::UMat& dst, int top, int bottom, int left,
                             int right, int border_type, const cv::Scalar& value = {}) {
  detail::copy_make_border_to_umat(src, dst, {top, bottom, left, right}, border_type, value);
}

/// The same into a region, such as `image(rect)`.
inline void copy_make_border(cv::InputArray src, const cv::UMat& dst, int top, int bottom, int left,
                             int right, int border_type, const cv::Scalar& value = {}) {
  detail::copy_make_border_to_umat(src, dst, {top, bottom, left, right}, border_type, value);
}

}  // namespace opencv
}  // namespace stridefill
