/// \file
/// Describes OpenCV's images as arrays.
#pragma once

#include <opencv2/core.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include <stridefill/stridefill.hpp>

namespace stridefill::detail {

inline Element opencv_element(int depth) {
  switch (depth) {
    case CV_8U:
      return element_of(ElementType::u8);
    case CV_8S:
      return element_of(ElementType::i8);
    case CV_16U:
      return element_of(ElementType::u16);
    case CV_16S:
      return element_of(ElementType::i16);
    case CV_32S:
      return element_of(ElementType::i32);
    case CV_32F:
      return element_of(ElementType::f32);
    case CV_64F:
      return element_of(ElementType::f64);
    case CV_16F:
      return element_of(ElementType::f16);
#if CV_VERSION_MAJOR >= 5
    case CV_16BF:
      return element_of(ElementType::bf16);
    case CV_Bool:
      return element_of(ElementType::boolean);
    case CV_32U:
      return element_of(ElementType::u32);
    case CV_64U:
      return element_of(ElementType::u64);
    case CV_64S:
      return element_of(ElementType::i64);
#endif
    default:
      throw Error("stridefill::view: OpenCV depth " + std::to_string(depth) + " is not supported");
  }
}

/// A `cv::Mat` or `cv::UMat` whose first pixel is at `memory`. If it has fewer dimensions than
/// `least_dims`, axes of extent 1 are put before them.
template <class Image>
View<void> view_of_opencv(const Image& image, const Memory& memory, int least_dims = 0) {
  const Element element = opencv_element(image.depth());
  // From OpenCV 5 on, an image of no dimensions can also be a single pixel.
  if (image.dims == 0 && image.empty()) return untyped_view(memory, element, {0, 0});

  const int dims = std::max(image.dims, least_dims);
  const int added = dims - image.dims;
  const bool has_channels = image.channels() > 1;
  const int rank = dims + (has_channels ? 1 : 0);
  std::int64_t extents[max_rank] = {};
  std::int64_t strides[max_rank] = {};
  // A larger rank is refused by `untyped_view`.
  for (int axis = 0; axis < rank && axis < max_rank; ++axis) {
    if (axis < added) {
      extents[axis] = 1;
    } else if (axis < dims) {
      extents[axis] = image.size.p[axis - added];
      strides[axis] = static_cast<std::int64_t>(image.step[axis - added]);
    } else {
      extents[axis] = image.channels();
      strides[axis] = static_cast<std::int64_t>(element.size);
    }
  }
  const auto count = static_cast<std::size_t>(rank);
  const View<void> result = untyped_view(memory, element, IndexList(extents, count),
                                         byte_strides(IndexList(strides, count)));
  return has_channels ? channels(result) : result;
}

}  // namespace stridefill::detail
