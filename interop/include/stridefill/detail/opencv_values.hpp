/// \file
/// Reads the value of a pixel as OpenCV reads it.
#pragma once

#include <opencv2/core.hpp>

#include <algorithm>
#include <string>
#include <type_traits>

#include <stridefill/detail/opencv_views.hpp>

namespace stridefill::detail {

/// A value written as a braced list: one number for all channels, or the numbers of a `cv::Scalar`.
class OpenCvList {
 public:
  OpenCvList(double all = 0) : numbers_(all), count_(1) {}
  OpenCvList(double first, double second, double third = 0, double fourth = 0)
      : numbers_(first, second, third, fourth), count_(cv::Scalar::channels) {}
  OpenCvList(const cv::Scalar& numbers) : numbers_(numbers), count_(cv::Scalar::channels) {}

  operator cv::_InputArray() const { return {numbers_.val, count_}; }

 private:
  cv::Scalar numbers_;
  int count_;
};

/// `value` in a form that converts to `cv::InputArray`.
template <class V>
decltype(auto) as_opencv_value(const V& value) {
  if constexpr (std::is_arithmetic_v<V> || std::is_enum_v<V>) {
    return static_cast<double>(value);
  } else if constexpr (std::is_convertible_v<const V&, cv::_InputArray>) {
    return value;
  } else {
    return cv::Scalar(value);
  }
}

/// The numbers of a value for pixels of `channels` channels, as one row of one channel. A single
/// number stands for every channel. The row may point into `value`.
inline cv::Mat opencv_numbers(const char* operation, cv::InputArray value, int channels) {
  const cv::Mat given = value.getMat();
  // As in OpenCV, a value that has channels of its own gives one number for each of its pixels.
  const auto count = static_cast<int>(given.total());
  const bool is_list = given.dims <= 2 && (given.rows == 1 || given.cols == 1);
  const bool is_scalar = value.isMatx() || (count == 4 && given.type() == CV_64F);
  const bool can_pad = is_scalar && channels <= cv::Scalar::channels;
  if (!is_list || (count != 1 && count != channels && !can_pad)) {
    throw Error(std::string("stridefill::opencv::") + operation + ": the value has " +
                std::to_string(count) + " numbers, and the image " + std::to_string(channels) +
                " channels; give one number, or a row or column with one for each channel");
  }
  const cv::Mat dense = given.isContinuous() ? given : given.clone();
  const cv::Mat row = dense.reshape(1, 1);
  if (count == 1 || count >= channels) return row.colRange(0, std::min(count, channels));

  cv::Mat padded = cv::Mat::zeros(1, channels, row.type());
  row.colRange(0, count).copyTo(padded.colRange(0, count));
  return padded;
}

/// What OpenCV writes for these `opencv_numbers` into elements of `depth`.
inline Value opencv_pixel(const cv::Mat& numbers, int depth) {
  // Up to CV_64F, `saturate` rounds as OpenCV does. The later depths have rules of their own: half
  // precision is reached by way of float, for one, and any number but 0 is true.
  cv::Mat converted;
  if (depth > CV_64F) numbers.convertTo(converted, depth);
  const cv::Mat& row = depth > CV_64F ? converted : numbers;

  const Element element = opencv_element(row.depth());
  if (row.cols == 1) return saturate(Value(element, row.data));
  Value pixel = Value::no_channels();
  for (int i = 0; i < row.cols; ++i) pixel.add_channel(Value(element, row.ptr(0, i)));
  return saturate(pixel);
}

/// What OpenCV writes for `scalar` into pixels of `type`.
inline Value opencv_pixel(const char* operation, const cv::Scalar& scalar, int type) {
  const int channels = CV_MAT_CN(type);
  if (channels > cv::Scalar::channels) {
    throw Error(std::string("stridefill::opencv::") + operation +
                ": a cv::Scalar has 4 numbers, and the image " + std::to_string(channels) +
                " channels; use the library's own operation with per_channel_list");
  }
  cv::Scalar numbers = scalar;
  return opencv_pixel(cv::Mat(1, channels, CV_64F, numbers.val), CV_MAT_DEPTH(type));
}

}  // namespace stridefill::detail
