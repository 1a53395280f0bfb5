/// \file
/// `cv::UMat` as an array, and the replacements of <stridefill/opencv.hpp> for it.
/// Its memory is a `cl_mem` of OpenCV's context, or host memory where OpenCV runs without OpenCL.
#pragma once

#include <opencv2/core/ocl.hpp>

#include <cstdint>

#include <stridefill/opencl.hpp>
#include <stridefill/opencv.hpp>

namespace stridefill {
namespace detail {

inline Memory memory_of_umat(const cv::UMat& image, cv::AccessFlag access) {
  if (image.u == nullptr) return {};
  const auto offset = static_cast<std::int64_t>(image.offset);
  if (image.u->handle == nullptr) return {MemoryKind::host, image.u->data, offset};
  if (image.u->refcount != 0) {
    throw Error("stridefill::view: the cv::UMat is mapped; release the cv::Mat from its getMat");
  }
  return {MemoryKind::opencl, image.handle(access), offset};
}

}  // namespace detail

/// OpenCV is told that a UMat will be written unless it is const.
template <>
struct ArrayAdapter<cv::UMat> {
  static View<void> view(cv::UMat& image) {
    return detail::view_of_opencv(image, detail::memory_of_umat(image, cv::ACCESS_RW));
  }
  static View<const void> view(const cv::UMat& image) {
    return detail::view_of_opencv(image, detail::memory_of_umat(image, cv::ACCESS_READ));
  }
  static cv::UMat owner(const cv::UMat& image) { return image; }
};

namespace opencv {

/// The OpenCL queue that OpenCV uses on this thread, so that our work is ordered with its own.
inline cl_command_queue command_queue() {
  return static_cast<cl_command_queue>(cv::ocl::Queue::getDefault().ptr());
}

}  // namespace opencv

namespace detail {

/// Gives `call` the queue that reaches `image`.
template <class Call>
void on_queue_of(const cv::UMat& image, const Call& call) {
  if (image.u != nullptr && image.u->handle != nullptr) {
    call(opencv::command_queue());
  } else {
    call(host_queue());
  }
}

}  // namespace detail

namespace opencv {

/// `dst.setTo(scalar, mask)`.
inline void set_to(const cv::UMat& dst, const cv::Scalar& scalar, const cv::UMat& mask = {}) {
  cv::UMat region = dst;
  detail::on_queue_of(dst, [&](const auto& q) { detail::opencv_set_to(q, region, scalar, mask); });
}

/// `src.copyTo(dst, mask)`.
inline void copy_to(const cv::UMat& src, cv::UMat& dst, const cv::UMat& mask) {
  detail::on_queue_of(src, [&](const auto& q) { detail::opencv_copy_to(q, src, dst, mask); });
}

/// The same into a region, such as `image(rect)`.
inline void copy_to(const cv::UMat& src, const cv::UMat& dst, const cv::UMat& mask) {
  detail::check_region_fits(src, dst);
  cv::UMat region = dst;
  copy_to(src, region, mask);
}

/// `cv::setIdentity(dst, scalar)`.
inline void set_identity(const cv::UMat& dst, const cv::Scalar& scalar = cv::Scalar(1)) {
  cv::UMat region = dst;
  detail::on_queue_of(dst, [&](const auto& q) { detail::opencv_set_identity(q, region, scalar); });
}

}  // namespace opencv
}  // namespace stridefill
