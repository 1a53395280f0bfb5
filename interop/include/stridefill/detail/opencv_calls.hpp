/// \file
/// The work behind the replacements for OpenCV's calls. Each is a template on the `Place` where it
/// runs: `OpenCvOnHost`, or the OpenCL device of <stridefill/opencv_umat.hpp>.
#pragma once

#include <opencv2/core.hpp>

#include <algorithm>
#include <climits>
#include <string>
#include <type_traits>
#include <utility>

#include <stridefill/detail/opencv_values.hpp>
#include <stridefill/detail/opencv_views.hpp>

namespace stridefill::detail {

/// OpenCV's own limit, which only its header for C names.
inline constexpr int most_opencv_dims = 32;

/// Runs a call on the calling thread. A `cv::UMat` is mapped for it.
struct OpenCvOnHost {
  using Image = cv::Mat;

  static Queue queue() { return host_queue(); }
  /// An image that the queue can reach. It shares the array's memory where it can.
  static Image image_of(cv::InputArray array) { return array.getMat(); }

  // OpenCV's calls see an image of fewer than two dimensions as one row.
  static View<void> written(const Image& image) {
    return view_of_opencv(image, {MemoryKind::host, image.data}, 2);
  }
  static View<const void> read(const Image& image) { return written(image); }
  static View<void> masked(const Image& image) { return written(image); }
};

/// The same, for a destination that is marked `exclusive`.
struct OpenCvExclusive : OpenCvOnHost {
  static View<void> masked(const Image& image) { return exclusive(written(image)); }
};

/// `array` in a form that converts to `Proxy`, which is `cv::_InputArray` or `cv::_OutputArray`.
/// What converts only to an `Image`, as `cv::Mat_<uchar>(1, 2) << 0, 1` does, becomes one.
template <class Proxy, class Image = cv::Mat, class A>
decltype(auto) as_opencv_array(A&& array) {
  if constexpr (std::is_convertible_v<A, Proxy>) {
    return std::forward<A>(array);
  } else {
    const Image& image = array;
    return Image(image);
  }
}

template <class Image = cv::Mat, class A>
decltype(auto) as_opencv_input(const A& array) {
  return as_opencv_array<cv::_InputArray, Image>(array);
}

[[noreturn]] inline void refuse_opencv_call(const char* operation, const std::string& reason) {
  throw Error(std::string("stridefill::opencv::") + operation + ": " + reason);
}

/// The image of `exclusive(image)`. Throws for any other view of it.
template <class Image>
const Image& exclusive_image(const char* operation, const View<void, Image>& marked) {
  const Descriptor& given = marked.descriptor();
  const Descriptor whole = view(marked.owner()).descriptor();
  if (!given.exclusive || given.rank != whole.rank ||
      given.memory.byte_offset != whole.memory.byte_offset ||
      !std::equal(given.extents, given.extents + given.rank, whole.extents) ||
      !std::equal(given.byte_strides, given.byte_strides + given.rank, whole.byte_strides)) {
    refuse_opencv_call(operation,
                       "the destination is a view; pass an image, a region such as image(rect), or "
                       "exclusive of either");
  }
  return marked.owner();
}

/// Whether `dst` is, or can be made, an image of these `dims` extents. A `cv::Matx`, a
/// `std::array` and a const or temporary image cannot be resized.
inline bool can_have_size(cv::OutputArray dst, int dims, const int* extents) {
  if (!dst.fixedSize()) return true;
  if (dims > 2 || dst.dims() > 2) {
    int own[most_opencv_dims] = {};
    return dst.sizend(own) == dims && std::equal(extents, extents + dims, own);
  }
  const cv::Size wanted(dims > 0 ? extents[dims - 1] : 1, dims > 1 ? extents[0] : 1);
  return dst.size() == wanted;
}

inline void check_size(const char* operation, cv::OutputArray dst, int dims, const int* extents) {
  if (can_have_size(dst, dims, extents)) return;
  refuse_opencv_call(operation,
                     "a const or temporary destination cannot be allocated anew, so it needs the "
                     "size of the result");
}

inline void check_type(const char* operation, cv::OutputArray dst, int type) {
  if (!dst.fixedType() || dst.type() == type) return;
  refuse_opencv_call(operation, "the source is " + cv::typeToString(type) +
                                    ", but a typed, const or temporary destination stays " +
                                    cv::typeToString(dst.type()) +
                                    "; convert the source first, or pass a cv::Mat variable");
}

/// Makes `result` the destination's content.
template <class Image>
void hand_over(const Image& result, cv::OutputArray dst) {
  if (dst.isMat() || dst.isUMat()) {
    dst.assign(result);
  } else {
    result.copyTo(dst);
  }
}

/// Writes a pixel that is too large for a `Value`, as a source that broadcasts.
template <class Place>
void set_to_large_pixel(const View<void>& dst, const cv::Mat& pixel, cv::InputArray mask) {
  const auto image = Place::image_of(pixel);
  const auto source = along(Place::read(image).at(0, 0), {dst.rank() - 1});
  if (mask.empty()) {
    stridefill::copy(Place::queue(), dst, source);
  } else {
    masked_copy(Place::queue(), dst, Place::read(Place::image_of(mask)), source);
  }
}

template <class Place>
void opencv_set_to(cv::OutputArray dst, cv::InputArray value, cv::InputArray mask) {
  if (dst.empty()) return;
  const cv::Mat numbers = opencv_numbers("set_to", value, dst.channels());
  const auto image = Place::image_of(dst);
  if (numbers.cols > 1 && image.elemSize() > max_element_size) {
    cv::Mat pixel;
    numbers.convertTo(pixel, image.depth());
    set_to_large_pixel<Place>(Place::written(image), pixel, mask);
  } else if (mask.empty()) {
    fill(Place::queue(), Place::written(image), opencv_pixel(numbers, image.depth()));
  } else {
    masked_fill(Place::queue(), Place::masked(image), Place::read(Place::image_of(mask)),
                opencv_pixel(numbers, image.depth()));
  }
}

/// Without a mask OpenCV converts into a typed destination, so the copy is left to OpenCV.
inline void opencv_copy_all(cv::InputArray src, cv::OutputArray dst) {
  if (src.channels() != dst.channels() && !src.empty()) check_type("copy_to", dst, src.type());
  if (dst.isMat() || dst.isUMat()) {
    int extents[most_opencv_dims] = {};
    const int dims = src.sizend(extents);
    if (!src.empty() || !dst.empty()) check_size("copy_to", dst, dims, extents);
  }
  src.copyTo(dst);
}

/// A destination that must be replaced is kept until the call has been accepted.
template <class Place>
void opencv_copy_to(cv::InputArray src, cv::OutputArray dst, cv::InputArray mask) {
  if (mask.empty()) return opencv_copy_all(src, dst);

  using Image = typename Place::Image;
  const Image source = Place::image_of(src);
  const Image selector = Place::image_of(mask);
  check_type("copy_to", dst, source.type());
  check_size("copy_to", dst, source.dims, source.size.p);

  Image target = Place::image_of(dst);
  // A std::vector serves as a column as well as a row.
  if (dst.isVector() && !source.empty() && source.cols == 1 && source.total() == target.total()) {
    target = target.reshape(0, source.rows);
  }
  const bool has_size = source.dims <= 2 && target.dims <= 2 ? target.size() == source.size()
                                                             : target.size == source.size;
  if (has_size && target.type() == source.type()) {
    masked_copy(Place::queue(), Place::masked(target), Place::read(selector), Place::read(source));
    return;
  }
  const Image fresh(source.dims, source.size.p, source.type());
  masked_copy(Place::queue(), Place::written(fresh), Place::read(selector), Place::read(source),
              Unselected::zero);
  target.release();  // OpenCV does not replace a cv::UMat while it is mapped.
  hand_over(fresh, dst);
}

template <class Place>
void opencv_set_identity(cv::OutputArray dst, const cv::Scalar& scalar) {
  const auto image = Place::image_of(dst);
  set_identity(Place::queue(), Place::written(image),
               Identity().diagonal(opencv_pixel("set_identity", scalar, image.type())));
}

/// The widths of the border on each side of an image.
struct OpenCvBorder {
  int top;
  int bottom;
  int left;
  int right;
};

/// Grows a region into the image round it, as far as the border goes and the image allows, and
/// takes that much off the border.
template <class Image>
void take_border_from_parent(Image& region, OpenCvBorder& border) {
  cv::Size parent;
  cv::Point corner;
  region.locateROI(parent, corner);
  const OpenCvBorder taken{std::min(border.top, corner.y),
                           std::min(border.bottom, parent.height - corner.y - region.rows),
                           std::min(border.left, corner.x),
                           std::min(border.right, parent.width - corner.x - region.cols)};
  region.adjustROI(taken.top, taken.bottom, taken.left, taken.right);
  border = {border.top - taken.top, border.bottom - taken.bottom, border.left - taken.left,
            border.right - taken.right};
}

/// The rule for one of OpenCV's border types.
inline Side opencv_side(int border_type, const cv::Scalar& scalar, int type) {
  switch (border_type & ~cv::BORDER_ISOLATED) {
    case cv::BORDER_CONSTANT:
      // Four equal numbers serve any count of channels.
      return Side::constant(
          opencv_pixel("copy_make_border", scalar,
                       scalar == cv::Scalar::all(scalar[0]) ? CV_MAT_DEPTH(type) : type));
    case cv::BORDER_REPLICATE:
      return Side::nearest();
    case cv::BORDER_REFLECT:
      return Side::mirror();
    case cv::BORDER_REFLECT_101:
      return Side::reflect();
    case cv::BORDER_WRAP:
      return Side::periodic();
    default:
      refuse_opencv_call("copy_make_border",
                         "border type " + std::to_string(border_type) +
                             " is none of cv::BORDER_CONSTANT, _REPLICATE, _REFLECT, _REFLECT_101 "
                             "and _WRAP");
  }
}

inline void check_border(cv::InputArray src, const OpenCvBorder& border, int border_type) {
  const char* operation = "copy_make_border";
  if (src.dims() > 2) {
    refuse_opencv_call(operation, "the source has " + std::to_string(src.dims()) +
                                      " dimensions; for more than 2, use fill_halo");
  }
  const int least = std::min({border.top, border.bottom, border.left, border.right});
  if (least < 0) refuse_opencv_call(operation, "a width is negative: " + std::to_string(least));
  const cv::Size size = src.size();
  if (border.top > INT_MAX - size.height - border.bottom ||
      border.left > INT_MAX - size.width - border.right) {
    refuse_opencv_call(operation, "the result would have more than 2^31 - 1 rows or columns");
  }
  const int most = std::max({border.top, border.bottom, border.left, border.right});
  if (src.empty() && most > 0 && (border_type & ~cv::BORDER_ISOLATED) != cv::BORDER_CONSTANT) {
    refuse_opencv_call(operation, "an empty source takes cv::BORDER_CONSTANT only");
  }
}

template <class Place>
void opencv_copy_make_border(cv::InputArray src, cv::OutputArray dst, OpenCvBorder border,
                             int border_type, const cv::Scalar& scalar) {
  using Image = typename Place::Image;
  const char* operation = "copy_make_border";
  check_border(src, border, border_type);
  const Side side = opencv_side(border_type, scalar, src.type());
  const cv::Size inner = src.size();
  const int extents[] = {inner.height + border.top + border.bottom,
                         inner.width + border.left + border.right};
  check_type(operation, dst, src.type());
  check_size(operation, dst, 2, extents);

  // A region is grown before it goes to a device, where a copy of it would have no parent.
  const auto grown = [&](auto region) {
    if (region.isSubmatrix() && !region.empty() && (border_type & cv::BORDER_ISOLATED) == 0) {
      take_border_from_parent(region, border);
    }
    return Place::image_of(region);
  };
  const Image source = src.isUMat() ? grown(src.getUMat()) : grown(src.getMat());

  const bool fits =
      dst.dims() <= 2 && dst.size() == cv::Size(extents[1], extents[0]) && dst.type() == src.type();
  const Image target = fits ? Place::image_of(dst) : Image(2, extents, src.type());
  if (!source.empty()) {
    const View<void> interior = Place::written(target)
                                    .slice(0, border.top, extents[0] - border.bottom)
                                    .slice(1, border.left, extents[1] - border.right);
    stridefill::copy(Place::queue(), interior, Place::read(source));
  }
  if (!target.empty()) {
    fill_halo(Place::queue(), Place::written(target), {border.top, border.left},
              {border.bottom, border.right}, side);
  }
  if (!fits) hand_over(target, dst);
}

}  // namespace stridefill::detail
