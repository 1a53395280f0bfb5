// The OpenCV replacements against OpenCV's own code for `cv::Mat`, over the whole parent image.

#include <gtest/gtest.h>

#include <climits>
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
#if CV_VERSION_MAJOR >= 5
constexpr int last_depth = CV_32U;
#else
constexpr int last_depth = CV_16F;
#endif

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
    for (int depth = CV_8U; depth <= last_depth; ++depth) {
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

TYPED_TEST(OpenCv, AnExclusiveDestinationGetsTheSameResult) {
  this->for_each_type_and_region([&](cv::Mat theirs, const TypeParam& ours, cv::Rect region) {
    TypeParam image = ours;
    const cv::Mat some = noise(CV_8U, 2)(region);
    const cv::Mat others = noise(CV_8U, 2)(region);
    const cv::Mat source = noise(theirs.type())(region);
    theirs.setTo(7, some);
    opencv::set_to(exclusive(image), 7, some);
    source.copyTo(theirs, others);
    opencv::copy_to(source, exclusive(image), others);
  });
  auto image = copy_of<TypeParam>(noise(CV_8U));
  EXPECT_REFUSED(opencv::set_to(exclusive(image).slice(0, 0, 2), 7), "image(rect)");
}

/// Gives the same arguments, as they are written, to `setTo` and to its replacement.
#define EXPECT_SAME_SET_TO(type, ...)             \
  do {                                            \
    cv::Mat theirs = noise(type);                 \
    const auto ours = copy_of<TypeParam>(theirs); \
    theirs.setTo(__VA_ARGS__);                    \
    opencv::set_to(ours, __VA_ARGS__);            \
    EXPECT_TRUE(same_bytes(ours, theirs));        \
  } while (false)

TYPED_TEST(OpenCv, SetToTakesEveryValueThatOpenCvsDoes) {
  enum { grey = 128 };
  const cv::Mat table = cv::Mat_<float>({2, 3}, {1.5F, 2.5F, 300, 4, 5, 6});
  std::vector<double> many(40);
  cv::randu(many, 0, 9);
  EXPECT_SAME_SET_TO(CV_8UC3, 255);
  EXPECT_SAME_SET_TO(CV_8UC3, {255});
  EXPECT_SAME_SET_TO(CV_8UC3, true);
  EXPECT_SAME_SET_TO(CV_16SC2, grey);
  EXPECT_SAME_SET_TO(CV_16FC4, 0.1F);
  EXPECT_SAME_SET_TO(CV_32FC(8), 0.9);
  EXPECT_SAME_SET_TO(CV_8UC(8), 0.9);
  EXPECT_SAME_SET_TO(CV_64FC(100), 0.9);
  EXPECT_SAME_SET_TO(CV_8UC3, cv::Scalar(255));
  EXPECT_SAME_SET_TO(CV_8UC3, cv::Scalar::all(7));
  EXPECT_SAME_SET_TO(CV_8UC3, cv::Vec3b(1, 2, 3));
  EXPECT_SAME_SET_TO(CV_16UC(6), cv::Vec6f(1, 2, 3, 4, 5, -6));
  EXPECT_SAME_SET_TO(CV_32SC2, cv::Matx12d(1.5, 2.5));
  EXPECT_SAME_SET_TO(CV_8UC3, std::vector<int>{9});
  EXPECT_SAME_SET_TO(CV_8UC(5), std::vector<int>{1, 2, 3, 400, 5});
  EXPECT_SAME_SET_TO(CV_64FC(40), many);
  EXPECT_SAME_SET_TO(CV_64FC(40), many, noise(CV_8U, 1) + cv::Mat::eye(rows, columns, CV_8U));
  EXPECT_SAME_SET_TO(CV_8UC3, table.row(0));
  EXPECT_SAME_SET_TO(CV_8UC3, table.row(0).t());
  EXPECT_SAME_SET_TO(CV_8UC3, table(cv::Rect(1, 1, 1, 1)));
  EXPECT_SAME_SET_TO(CV_8UC3, table.row(1).reshape(3));
  EXPECT_SAME_SET_TO(CV_8UC3, cv::Mat(cv::Scalar(1, 2, 3, 4)));
  EXPECT_SAME_SET_TO(CV_8UC3, copy_of<cv::UMat>(table.row(0)));
}

TYPED_TEST(OpenCv, SetToTakesEveryMaskThatOpenCvsDoes) {
  const cv::Mat grey = noise(CV_8U);
  EXPECT_SAME_SET_TO(CV_8UC3, 255, cv::noArray());
  EXPECT_SAME_SET_TO(CV_8UC3, 255, {});
  EXPECT_SAME_SET_TO(CV_8UC3, 255, grey > 100);
  EXPECT_SAME_SET_TO(CV_8UC3, 255, cv::Mat(grey > 100));
  EXPECT_SAME_SET_TO(CV_8UC3, 255, copy_of<cv::UMat>(grey > 100));
  EXPECT_SAME_SET_TO(CV_8UC3, 255, cv::Mat_<uchar>(grey > 100));
}

TYPED_TEST(OpenCv, SetToTakesWhatConvertsToAScalarOrAnImage) {
  const auto ours = copy_of<TypeParam>(cv::Mat::zeros(1, 2, CV_8UC4));
  const auto pixels = [](const cv::Vec4b& left, const cv::Vec4b& right) {
    return cv::Mat(std::vector{left, right}, true).reshape(4, 1);
  };
  opencv::set_to(ours, {1, 2, 3, 4});
  EXPECT_TRUE(same_bytes(ours, pixels({1, 2, 3, 4}, {1, 2, 3, 4})));
  struct SecondPixel {
    operator TypeParam() const { return copy_of<TypeParam>(cv::Mat_<uchar>({1, 2}, {0, 1})); }
  };
  opencv::set_to(ours, cv::Vec3b(5, 6, 7), SecondPixel());
  EXPECT_TRUE(same_bytes(ours, pixels({1, 2, 3, 4}, {5, 6, 7, 0})));
}

TYPED_TEST(OpenCv, CopyToTakesAnyMixOfArrays) {
  const cv::Mat source = noise(CV_8U);
  const cv::Mat mask = noise(CV_8U, 2);
  const auto check = [](const auto& src, const auto& selector) {
    for (const cv::Mat& before : {cv::Mat(), noise(CV_8U), noise(CV_32F)}) {
      cv::Mat theirs = before.clone();
      auto ours = copy_of<TypeParam>(before);
      cv::copyTo(src, theirs, selector);
      opencv::copy_to(src, ours, selector);
      EXPECT_TRUE(same_bytes(ours, theirs));
    }
  };
  check(source, mask);
  check(source, copy_of<cv::UMat>(mask));
  check(copy_of<cv::UMat>(source), mask);
  check(source * 2, mask == 0);
  check(source, cv::noArray());
}

TYPED_TEST(OpenCv, CopyMakeBorderEqualsOpenCvs) {
  struct Widths {
    int top, bottom, left, right;
  };
  // The whole, a region that its parent partly surrounds, a column and a pixel.
  const cv::Rect parts[] = {{0, 0, columns, rows}, {2, 1, 5, 4}, {74, 3, 1, 10}, {0, 0, 1, 1}};
  for (const int type : {CV_8UC1, CV_8UC3, CV_32FC2}) {
    const cv::Mat image = noise(type);
    const auto our_image = copy_of<TypeParam>(image);
    for (const int rule : {cv::BORDER_CONSTANT, cv::BORDER_REPLICATE, cv::BORDER_REFLECT,
                           cv::BORDER_REFLECT_101, cv::BORDER_WRAP}) {
      for (const int border : {rule, rule | cv::BORDER_ISOLATED}) {
        for (const cv::Rect& part : parts) {
          for (const Widths w : {Widths{0, 0, 0, 0}, {1, 2, 3, 0}, {30, 17, 11, 160}}) {
            cv::Mat theirs;
            TypeParam ours;
            cv::copyMakeBorder(image(part), theirs, w.top, w.bottom, w.left, w.right, border,
                               {1.5, 300, -2});
            opencv::copy_make_border(our_image(part), ours, w.top, w.bottom, w.left, w.right,
                                     border, {1.5, 300, -2});
            ASSERT_TRUE(same_bytes(ours, theirs))
                << cv::typeToString(type) << ' ' << border << ' ' << part << ' ' << w.top;
          }
        }
      }
    }
  }
}

TYPED_TEST(OpenCv, CopyMakeBorderWorksInPlaceAndOnManyChannels) {
  cv::Mat theirs = noise(CV_8UC(6));
  auto ours = copy_of<TypeParam>(theirs);
  const cv::Rect middle(2, 1, columns - 4, rows - 2);
  constexpr int isolated = cv::BORDER_REFLECT | cv::BORDER_ISOLATED;
  cv::copyMakeBorder(theirs(middle), theirs, 1, 1, 2, 2, isolated);
  opencv::copy_make_border(ours(middle), ours, 1, 1, 2, 2, isolated);
  EXPECT_TRUE(same_bytes(ours, theirs));

  cv::copyMakeBorder(theirs, theirs, 1, 2, 3, 4, cv::BORDER_CONSTANT, cv::Scalar::all(7));
  opencv::copy_make_border(ours, ours, 1, 2, 3, 4, cv::BORDER_CONSTANT, cv::Scalar::all(7));
  EXPECT_TRUE(same_bytes(ours, theirs));

  const cv::Mat patch = noise(CV_8UC(6))(cv::Rect(1, 1, 3, 3));
  cv::copyMakeBorder(patch, theirs(cv::Rect(2, 2, 7, 7)), 2, 2, 2, 2, cv::BORDER_WRAP);
  opencv::copy_make_border(patch, ours(cv::Rect(2, 2, 7, 7)), 2, 2, 2, 2, cv::BORDER_WRAP);
  EXPECT_TRUE(same_bytes(ours, theirs));
  EXPECT_REFUSED(opencv::copy_make_border(patch, ours, 1, 1, 1, 1, cv::BORDER_CONSTANT, 7),
                 "6 channels");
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
  EXPECT_REFUSED(opencv::set_to(TypeParam(2, 2, CV_8UC(5)), cv::Scalar(1)), "5 channels");
  EXPECT_REFUSED(opencv::set_to(dst, std::vector<int>(2)), "2 numbers");
  EXPECT_REFUSED(opencv::set_to(dst, cv::Mat()), "0 numbers");
  EXPECT_REFUSED(opencv::copy_make_border(other, dst, 1, -1, 0, 0, cv::BORDER_WRAP), "negative");
  EXPECT_REFUSED(opencv::copy_make_border(other, dst, 1, INT_MAX, 0, 0, cv::BORDER_WRAP), "2^31");
  EXPECT_REFUSED(opencv::copy_make_border(other, dst, 1, 1, 1, 1, cv::BORDER_TRANSPARENT), "5");
  EXPECT_REFUSED(opencv::copy_make_border(cv::Mat(), dst, 1, 1, 1, 1, cv::BORDER_WRAP), "empty");
  EXPECT_REFUSED(opencv::copy_make_border(other, dst.row(0), 1, 1, 1, 1, cv::BORDER_WRAP),
                 "temporary");
  EXPECT_REFUSED(opencv::copy_make_border(dst(cv::Rect(0, 0, columns - 1, rows)), dst, 0, 0, 1, 0,
                                          cv::BORDER_WRAP | cv::BORDER_ISOLATED),
                 "overlap");
  opencv::set_to(TypeParam(), 1);
  opencv::set_identity(TypeParam());
  EXPECT_TRUE(same_bytes(dst, before));
}

TEST(OpenCvMat, TypedDestinationKeepsItsType) {
  const cv::Mat bytes = noise(CV_8U);
  const cv::Mat mask = noise(CV_8U, 2);
  cv::Mat_<double> theirs;
  cv::Mat_<double> ours;
  EXPECT_THROW(bytes.copyTo(theirs, mask), cv::Exception);
  EXPECT_REFUSED(opencv::copy_to(bytes, ours, mask), "CV_8UC1", "CV_64FC1");
  EXPECT_REFUSED(opencv::copy_to(noise(CV_8UC3), ours), "CV_8UC3");
  EXPECT_REFUSED(opencv::copy_make_border(bytes, ours, 1, 1, 1, 1, cv::BORDER_WRAP), "CV_64FC1");
  EXPECT_TRUE(ours.empty());

  bytes.copyTo(theirs, cv::Mat());
  opencv::copy_to(bytes, ours, cv::Mat());
  EXPECT_TRUE(same_bytes(ours, theirs));
  cv::Mat_<uchar> their_bytes;
  cv::Mat_<uchar> our_bytes;
  bytes.copyTo(their_bytes, mask);
  opencv::copy_to(bytes, our_bytes, mask);
  EXPECT_TRUE(same_bytes(our_bytes, their_bytes));
}

TEST(OpenCvMat, SmallMatricesAndVectorsAreDestinations) {
  cv::Matx23f theirs;
  cv::Matx23f ours;
  cv::setIdentity(theirs, 2);
  opencv::set_identity(ours, 2);
  const cv::Matx<uchar, 2, 3> mask(0, 1, 0, 0, 0, 1);
  cv::copyTo(cv::Matx23f::all(5), theirs, mask);
  opencv::copy_to(cv::Matx23f::all(5), ours, mask);
  EXPECT_EQ(ours, theirs);
  opencv::set_to(ours, 7, mask);
  EXPECT_EQ(ours, cv::Matx23f(2, 7, 0, 0, 2, 7));

  const cv::Mat row = cv::Mat_<int>({1, 3}, {1, 2, 3});
  const cv::Mat flags = cv::Mat_<uchar>({1, 3}, {1, 0, 1});
  for (const std::vector<int>& before : {std::vector<int>(), std::vector<int>(3, 9)}) {
    std::vector<int> their_list = before;
    std::vector<int> our_list = before;
    row.copyTo(their_list, flags);
    opencv::copy_to(row, our_list, flags);
    EXPECT_EQ(our_list, their_list);
    our_list = before;
    opencv::copy_to(row.t(), our_list, flags.t());
    EXPECT_EQ(our_list, their_list);
  }
}

#if CV_VERSION_MAJOR >= 5
TEST(OpenCvMat, ImagesOfNoDimensionsOrOneAreWritten) {
  const int length = 5;
  for (const int dims : {0, 1}) {
    cv::Mat theirs(dims, &length, CV_32SC2, cv::Scalar(1, 2));
    const cv::Mat ours = theirs.clone();
    ASSERT_EQ(view(ours).rank(), dims + 1);
    theirs.setTo(3);
    fill(host_queue(), ours, 3);
    EXPECT_TRUE(same_bytes(ours, theirs));
    const cv::Mat mask(dims, &length, CV_Bool, cv::Scalar(1));
    theirs.setTo(4, mask);
    opencv::set_to(ours, 4, mask);
    EXPECT_TRUE(same_bytes(ours, theirs));
    cv::Mat copy;
    opencv::copy_to(ours, copy, mask);
    EXPECT_TRUE(same_bytes(copy, theirs));
  }
}
#endif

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

TEST_F(OpenCvUMat, ImagesFromBeforeAndAfterOpenClIsSwitchedOffMix) {
  const cv::Mat source = noise(CV_8U);
  const cv::Mat mask = noise(CV_8U, 2);
  const auto allocate = [](const cv::Mat& image, bool on_device) {
    cv::ocl::setUseOpenCL(on_device);
    return copy_of<cv::UMat>(image);
  };
  for (int choices = 0; choices < 16; ++choices) {
    cv::Mat theirs = noise(CV_8U);
    cv::UMat ours = allocate(theirs, (choices & 1) != 0);
    const cv::UMat our_source = allocate(source, (choices & 2) != 0);
    const cv::UMat our_mask = allocate(mask, (choices & 4) != 0);
    cv::ocl::setUseOpenCL((choices & 8) != 0);
    theirs.setTo(3, mask);
    opencv::set_to(ours, 3, our_mask);
    EXPECT_TRUE(same_bytes(ours, theirs)) << choices;
    source.copyTo(theirs, mask);
    opencv::copy_to(our_source, ours, our_mask);
    EXPECT_TRUE(same_bytes(ours, theirs)) << choices;
    cv::UMat fresh;
    opencv::copy_to(our_source, fresh, our_mask);
    EXPECT_TRUE(same_bytes(fresh, source & (mask != 0))) << choices;
  }
  cv::ocl::setUseOpenCL(true);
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
