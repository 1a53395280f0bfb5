/// \file
/// `cv::Mat` as an array, and replacements for `setTo`, `copyTo`, `setIdentity` and
/// `copyMakeBorder`. An image of several channels has one more axis, already marked with
/// `channels`.
#pragma once

#include <opencv2/core.hpp>

#include <type_traits>
#include <utility>

#include <stridefill/detail/opencv_calls.hpp>
#include <stridefill/stridefill.hpp>

namespace stridefill {

/// Makes `cv::Mat` and `cv::Mat_` arrays in host memory.
template <class Mat>
struct ArrayAdapter<Mat, std::enable_if_t<std::is_base_of_v<cv::Mat, Mat>>> {
  /// The image's pixels.
  static View<void> view(const cv::Mat& image) {
    return detail::view_of_opencv(image, {MemoryKind::host, image.data});
  }
  /// A header that shares the pixels.
  static cv::Mat owner(const cv::Mat& image) { return image; }
};

/// Replacements for OpenCV's calls. They take what the original takes, and run on the calling
/// thread as it does. A mask holds integers, for each pixel or for each channel; an empty one, or
/// `cv::noArray()`, selects everything. A wrong call throws `Error` and leaves `dst` as it was.
///
/// An image may be whole or a region, and of any depth, OpenCV 5's included. It has at most eight
/// dimensions, or seven if it has several channels. As in OpenCV, a plain 2 given for a
/// `cv::Scalar` means (2, 0, 0, 0).
namespace opencv {

/// What OpenCV writes for `scalar` into an image of `type`: a number for each channel, saturated.
/// In an integer image of OpenCV 4's depths NaN gives 0, and numbers beyond 32 bits saturate too.
/// Throws if the type has more than four channels.
inline Value value(const cv::Scalar& scalar, int type) {
  return detail::opencv_pixel("value", scalar, type);
}

/// `dst.setTo(value, mask)`. A plain number is written to every channel. A `cv::Scalar`, `cv::Vec`,
/// `std::vector` or `cv::Mat` gives a number for each channel. Numbers round and saturate.
/// Throws if the value or the mask does not suit the image.
template <class V = detail::OpenCvList, class Mask = cv::Mat>
void set_to(const cv::Mat& dst, const V& value, const Mask& mask = {}) {
  detail::opencv_set_to<detail::OpenCvOnHost>(dst, detail::as_opencv_value(value),
                                              detail::as_opencv_input(mask));
}

/// The same for any other output array, such as a function's own `cv::OutputArray`.
template <class V = detail::OpenCvList, class Mask = cv::Mat>
void set_to(cv::OutputArray dst, const V& value, const Mask& mask = {}) {
  detail::opencv_set_to<detail::OpenCvOnHost>(dst, detail::as_opencv_value(value),
                                              detail::as_opencv_input(mask));
}

/// The same for `exclusive(image)`, whose unselected pixels may be rewritten as OpenCV does.
template <class V = detail::OpenCvList, class Mask = cv::Mat>
void set_to(const View<void, cv::Mat>& dst, const V& value, const Mask& mask = {}) {
  detail::opencv_set_to<detail::OpenCvExclusive>(detail::exclusive_image("set_to", dst),
                                                 detail::as_opencv_value(value),
                                                 detail::as_opencv_input(mask));
}

/// `src.copyTo(dst, mask)`. A `dst` of another size or type is allocated anew, and is zero where
/// the mask does not select. That throws if `dst` is const or a temporary such as `image(rect)`,
/// or if it would change the type of a `cv::Mat_`; without a mask, the pixels are converted.
/// Under a mask, a source that partly overlaps `dst` throws too.
/// `dst` may be `exclusive(image)`, which is not allocated anew either.
template <class Src = cv::Mat, class Dst, class Mask = cv::Mat>
void copy_to(const Src& src, Dst&& dst, const Mask& mask = {}) {
  if constexpr (std::is_same_v<detail::Plain<Dst>, View<void, cv::Mat>>) {
    detail::opencv_copy_to<detail::OpenCvExclusive>(detail::as_opencv_input(src),
                                                    detail::exclusive_image("copy_to", dst),
                                                    detail::as_opencv_input(mask));
  } else {
    detail::opencv_copy_to<detail::OpenCvOnHost>(
        detail::as_opencv_input(src),
        detail::as_opencv_array<cv::_OutputArray>(std::forward<Dst>(dst)),
        detail::as_opencv_input(mask));
  }
}

/// `cv::setIdentity(dst, scalar)`. Throws if the image has more than four channels.
inline void set_identity(const cv::Mat& dst, const cv::Scalar& scalar = cv::Scalar(1)) {
  detail::opencv_set_identity<detail::OpenCvOnHost>(dst, scalar);
}

/// The same for any other output array, such as a `cv::Matx`.
inline void set_identity(cv::InputOutputArray dst, const cv::Scalar& scalar = cv::Scalar(1)) {
  detail::opencv_set_identity<detail::OpenCvOnHost>(dst, scalar);
}

/// `cv::copyMakeBorder(src, dst, top, bottom, left, right, border_type, value)`: `dst` becomes
/// `src` inside a border. Where `src` is a region, the pixels round it are used first, unless
/// `border_type` includes `cv::BORDER_ISOLATED`. `src` may be `dst` or exactly its interior. The
/// border may be wider than the image. In `fill_halo`, `BORDER_REPLICATE` is `Side::nearest`,
/// `BORDER_REFLECT` is `Side::mirror`, and `BORDER_REFLECT_101` is `Side::reflect`.
/// Throws for any other overlap, a negative width, an unknown border type, or a `dst` that has
/// another size or type and cannot be allocated anew.
inline void copy_make_border(cv::InputArray src, cv::OutputArray dst, int top, int bottom, int left,
                             int right, int border_type, const cv::Scalar& value = {}) {
  detail::opencv_copy_make_border<detail::OpenCvOnHost>(src, dst, {top, bottom, left, right},
                                                        border_type, value);
}

}  // namespace opencv
}  // namespace stridefill
