/// \file
/// `cv::Mat` as an array, and replacements for its `setTo`, masked `copyTo` and `setIdentity`.
/// An image of several channels has one more axis, already marked with `channels`.
#pragma once

#include <opencv2/core.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#include <stridefill/stridefill.hpp>

namespace stridefill {
namespace detail {

inline Element opencv_element(int depth) {
  using T = ElementType;
  constexpr T types[] = {T::u8, T::i8, T::u16, T::i16, T::i32, T::f32, T::f64, T::f16};
  if (depth > CV_16F) {
    throw Error("stridefill::view: OpenCV depth " + std::to_string(depth) + " is not supported");
  }
  return element_of(types[depth]);
}

/// A `cv::Mat` or `cv::UMat` whose first pixel is at `memory`.
template <class Image>
View<void> view_of_opencv(const Image& image, const Memory& memory) {
  const Element element = opencv_element(image.depth());
  if (image.dims == 0) return untyped_view(memory, element, {0, 0});
  const bool has_channels = image.channels() > 1;
  const int rank = image.dims + (has_channels ? 1 : 0);
  std::int64_t extents[max_rank] = {};
  std::int64_t strides[max_rank] = {};
  // A larger rank is refused by `untyped_view`.
  for (int axis = 0; axis < rank && axis < max_rank; ++axis) {
    extents[axis] = axis < image.dims ? image.size[axis] : image.channels();
    strides[axis] = static_cast<std::int64_t>(axis < image.dims ? image.step[axis] : element.size);
  }
  const auto count = static_cast<std::size_t>(rank);
  const View<void> result = untyped_view(memory, element, IndexList(extents, count),
                                         byte_strides(IndexList(strides, count)));
  return has_channels ? channels(result) : result;
}

}  // namespace detail

template <class Mat>
struct ArrayAdapter<Mat, std::enable_if_t<std::is_base_of_v<cv::Mat, Mat>>> {
  static View<void> view(const cv::Mat& image) {
    return detail::view_of_opencv(image, {MemoryKind::host, image.data});
  }
  static cv::Mat owner(const cv::Mat& image) { return image; }
};

namespace opencv {

/// What OpenCV writes for `scalar` into an image of `type`: a number for each channel, saturated.
/// NaN gives 0 in an integer image, and numbers beyond 32 bits saturate too.
inline Value value(const cv::Scalar& scalar, int type) {
  const auto channel = [&](int i) {
    // OpenCV rounds to half precision by way of float.
    return CV_MAT_DEPTH(type) == CV_16F ? Value(static_cast<float>(scalar[i])) : Value(scalar[i]);
  };
  const int count = CV_MAT_CN(type);
  if (count == 1) return saturate(channel(0));
  if (count > cv::Scalar::channels) {
    throw Error("stridefill::opencv::value: a cv::Scalar has 4 numbers, and the image " +
                std::to_string(count) + " channels; use fill with per_channel_list");
  }
  Value pixel = Value::no_channels();
  for (int i = 0; i < count; ++i) pixel.add_channel(channel(i));
  return saturate(pixel);
}

}  // namespace opencv

namespace detail {

template <class Q, class Image>
void opencv_set_to(const Q& queue, Image& dst, const cv::Scalar& scalar, const Image& mask) {
  if (dst.empty()) return;
  if (mask.empty()) {
    fill(queue, dst, opencv::value(scalar, dst.type()));
  } else {
    masked_fill(queue, dst, mask, opencv::value(scalar, dst.type()));
  }
}

/// A destination that must be replaced is kept until the call has been accepted.
template <class Q, class Image>
void opencv_copy_to(const Q& queue, const Image& src, Image& dst, const Image& mask) {
  if (mask.empty()) {
    src.copyTo(dst);
  } else if (dst.size == src.size && dst.type() == src.type()) {
    masked_copy(queue, dst, mask, src);
  } else {
    Image fresh(src.dims, src.size.p, src.type());
    masked_copy(queue, fresh, mask, src, Unselected::zero);
    dst = fresh;
  }
}

template <class Image>
void check_region_fits(const Image& src, const Image& region) {
  if (region.size != src.size || region.type() != src.type()) {
    throw Error(
        "stridefill::opencv::copy_to: a const or temporary destination cannot be allocated anew, "
        "so it needs the source's size and type");
  }
}

template <class Q, class Image>
void opencv_set_identity(const Q& queue, Image& dst, const cv::Scalar& scalar) {
  set_identity(queue, dst, Identity().diagonal(opencv::value(scalar, dst.type())));
}

}  // namespace detail

/// These run on the calling thread, as OpenCV's do. A mask holds integers, for each pixel or for
/// each channel, and an empty one selects everything.
namespace opencv {

/// `dst.setTo(scalar, mask)`.
inline void set_to(const cv::Mat& dst, const cv::Scalar& scalar, const cv::Mat& mask = {}) {
  detail::opencv_set_to<Queue, const cv::Mat>(host_queue(), dst, scalar, mask);
}

/// `src.copyTo(dst, mask)`. A `dst` of another size or type is allocated anew, and is zero where
/// the mask does not select.
inline void copy_to(const cv::Mat& src, cv::Mat& dst, const cv::Mat& mask) {
  detail::opencv_copy_to(host_queue(), src, dst, mask);
}

/// The same into a region, such as `image(rect)`.
inline void copy_to(const cv::Mat& src, const cv::Mat& dst, const cv::Mat& mask) {
  detail::check_region_fits(src, dst);
  cv::Mat region = dst;
  copy_to(src, region, mask);
}

/// `cv::setIdentity(dst, scalar)`.
inline void set_identity(const cv::Mat& dst, const cv::Scalar& scalar = cv::Scalar(1)) {
  detail::opencv_set_identity(host_queue(), dst, scalar);
}

}  // namespace opencv
}  // namespace stridefill
