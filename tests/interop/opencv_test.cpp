// The OpenCV replacements against OpenCV's own code for `cv::Mat`, over the whole parent image.

#include <gtest/gtest.h>

#include <cstring>
#include <type_traits>
#include <vector>

#include <stridefill/opencv.hpp>
#ifdef STRIDEFILL_HAS_OPENCL
#include <stridefill/opencv_umat.hpp>
#endif

#include "harness/refusal.hpp"

namespace stridefill::test {
namespace {

constexpr int rows = 13;
constexpr int columns = 75;

std::vector<cv::Rect> regions() { return {{0, 0, columns, rows}, {3, 2, 67, 9}, {5, 1, 1, 11}}; }

/// Ties, numbers that saturate, and one that double rounding takes to another half.
std::vector<cv::Scalar> scalars() {
  return {{1}, {2.5, -3.5, 300, -70000}, {1.00048828125001, 127.5, 65535.5, 0.1}};
}

cv::Mat noise(int type, int below = 256) {
  cv::Mat image(rows, columns, type);
  cv::Mat bytes(rows, static_cast<int>(image.step[0]), CV_8U, image.data);
  cv::randu(bytes, 0, below);
  return image;
}

template <class Image>
Image copy_of(const cv::Mat& image) {
  Image copy;
  image.copyTo(copy);
  return copy;
}

testing::AssertionResult same_bytes(cv::InputArray image, const cv::Mat& expected) {
  cv::Mat actual;
  image.copyTo(actual);
  return testing::AssertionResult(
      actual.size == expected.size && actual.type() == expected.type() &&
      std::memcmp(actual.data, expected.data, expected.total() * expected.elemSize()) == 0);
}

template <class Image>
class OpenCv : public testing::Test {
 protected:
  void SetUp() override {
#ifdef STRIDEFILL_HAS_OPENCL
    if (std::is_same_v<Image, cv::UMat> && !cv::ocl::useOpenCL()) {
      GTEST_SKIP() << "OpenCV found no OpenCL device";
    }
#endif
  }

  /// Gives `write` the same region of two equal images, for OpenCV and for us.
  template <class Write>
  static void for_each_type_and_region(const Write& write) {
    for (int depth = CV_8U; depth <= CV_16F; ++depth) {
      for (int count = 1; count <= 4; ++count) {
        for (const cv::Rect& region : regions()) {
          const cv::Mat theirs = noise(CV_MAKETYPE(depth, count));
          const auto ours = copy_of<Image>(theirs);
          write(theirs(region), ours(region), region);
          ASSERT_TRUE(same_bytes(ours, theirs)) << cv::typeToString(theirs.type()) << ' ' << region;
        }
      }
    }
  }
};

#ifdef STRIDEFILL_HAS_OPENCL
using Images = testing::Types<cv::Mat, cv::UMat>;
#else
using Images = testing::Types<cv::Mat>;
#endif
TYPED_TEST_SUITE(OpenCv, Images, );

TYPED_TEST(OpenCv, SetToEqualsOpenCvs) {
  for (const cv::Scalar& scalar : scalars()) {
    this->for_each_type_and_region([&](cv::Mat theirs, const TypeParam& ours, cv::Rect) {
      theirs.setTo(scalar);
      opencv::set_to(ours, scalar);
    });
  }
}

TYPED_TEST(OpenCv, MaskedSetToEqualsOpenCvs) {
  for (const bool per_channel : {false, true}) {
    this->for_each_type_and_region([&](cv::Mat theirs, const TypeParam& ours, cv::Rect region) {
      const cv::Mat mask = noise(CV_8UC(per_channel ? theirs.channels() : 1), 3);
      theirs.setTo(scalars()[1], mask(region));
      opencv::set_to(ours, scalars()[1], copy_of<TypeParam>(mask)(region));
    });
  }
}

TYPED_TEST(OpenCv, CopyToEqualsOpenCvs) {
  for (const bool per_channel : {false, true}) {
    this->for_each_type_and_region([&](cv::Mat theirs, const TypeParam& ours, cv::Rect region) {
      const cv::Mat mask = noise(CV_8UC(per_channel ? theirs.channels() : 1), 3);
      const cv::Mat source = noise(theirs.type());
      const TypeParam our_mask = copy_of<TypeParam>(mask)(region);
      const TypeParam our_source = copy_of<TypeParam>(source)(region);
      source(region).copyTo(theirs, mask(region));
      opencv::copy_to(our_source, ours, our_mask);

      cv::Mat their_new;
      TypeParam our_new;
      source(region).copyTo(their_new, mask(region));
      opencv::copy_to(our_source, our_new, our_mask);
      EXPECT_TRUE(same_bytes(our_new, their_new));
    });
  }
}

TYPED_TEST(OpenCv, SetIdentityEqualsOpenCvs) {
  for (const cv::Scalar& scalar : scalars()) {
    this->for_each_type_and_region([&](cv::Mat theirs, const TypeParam& ours, cv::Rect) {
      cv::setIdentity(theirs, scalar);
      opencv::set_identity(ours, scalar);
    });
  }
}

TYPED_TEST(OpenCv, RefusedCallLeavesTheDestination) {
  const cv::Mat before = noise(CV_8UC3);
  auto dst = copy_of<TypeParam>(before);
  const TypeParam other(4, 4, CV_8UC3);
  const TypeParam mask(5, 5, CV_8U);
  EXPECT_REFUSED(opencv::set_to(dst, 1, mask), "(5, 5)");
  EXPECT_REFUSED(opencv::set_to(dst, 1, TypeParam(rows, columns, CV_32F)), "mask");
  EXPECT_REFUSED(opencv::copy_to(other, dst, mask), "(5, 5)");
  EXPECT_REFUSED(opencv::copy_to(other, dst(cv::Rect(0, 0, 5, 5)), mask), "temporary");
  EXPECT_REFUSED(opencv::set_to(TypeParam(2, 2, CV_8UC(5)), 1), "5 channels");
  opencv::set_to(TypeParam(), 1);
  opencv::set_identity(TypeParam());
  EXPECT_TRUE(same_bytes(dst, before));
}

TEST(OpenCvMat, AnyRankIsAnArrayThatABatchKeepsAlive) {
  const int sizes[] = {3, 4, 5};
  const cv::Mat_<cv::Vec2s> ours(3, sizes, cv::Vec2s(9, 9));
  const cv::Mat theirs = ours.clone();
  const cv::Range part[] = {{1, 3}, {0, 2}, {2, 5}};
  Batch batch(host_queue());
  batch.fill(ours(part), per_channel(1, 2));
  EXPECT_EQ(ours.u->refcount, 2);
  batch.run();
  theirs(part).setTo(cv::Scalar(1, 2));
  EXPECT_TRUE(same_bytes(ours, theirs));
}

#ifdef STRIDEFILL_HAS_OPENCL
using OpenCvUMat = OpenCv<cv::UMat>;

TEST_F(OpenCvUMat, WorkIsOrderedWithOpenCvsAndSeenByGetMat) {
  // Copied rather than set: a kernel of OpenCV's holds a reference until some time after it ends.
  cv::UMat image;
  cv::Mat(rows, columns, CV_32F, cv::Scalar(1)).copyTo(image);
  ASSERT_EQ(view(image).descriptor().memory.kind, MemoryKind::opencl);
  {
    const cv::Mat mapped = image.getMat(cv::ACCESS_READ);
    EXPECT_REFUSED(opencv::set_to(image, 2), "mapped");
  }
  Batch batch(opencv::command_queue());
  batch.fill(image, 3);
  EXPECT_EQ(image.u->urefcount, 2);
  batch.run();
  cv::add(image, image, image);
  opencv::set_to(image.row(0), 0);
  EXPECT_EQ(cv::sum(image.getMat(cv::ACCESS_READ))[0], 6 * (rows - 1) * columns);
}

TEST(OpenCvWithoutOpenCl, UMatIsWrittenOnTheHost) {
  const bool was_on = cv::ocl::useOpenCL();
  cv::ocl::setUseOpenCL(false);
  const cv::UMat image(3, 3, CV_8U, cv::Scalar(9));
  opencv::set_identity(image(cv::Rect(1, 1, 2, 2)));
  EXPECT_TRUE(same_bytes(image, cv::Mat_<uchar>({3, 3}, {9, 9, 9, 9, 1, 0, 9, 0, 1})));
  cv::ocl::setUseOpenCL(was_on);
}
#endif

}  // namespace
}  // namespace stridefill::test
