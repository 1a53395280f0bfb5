// `lapack::laset` against the real LAPACK, byte for byte and with the padding of `lda`.

#include <gtest/gtest.h>

#include <complex>
#include <cstddef>
#include <cstring>
#include <vector>

#include <stridefill/lapack.hpp>

#include "harness/backend_test.hpp"

template <class T>
using Xlaset = void(const char* uplo, const int* m, const int* n, const T* alpha, const T* beta,
                    T* a, const int* lda, std::size_t uplo_length);

extern "C" Xlaset<float> slaset_;
extern "C" Xlaset<double> dlaset_;
extern "C" Xlaset<std::complex<double>> zlaset_;

namespace stridefill::test {
namespace {

class Lapack : public BackendTest {
 protected:
  template <class T>
  void expect_same_as(Xlaset<T>* xlaset, T alpha, T beta) {
    for (const char uplo : {'U', 'u', 'L', 'l', 'A'}) {
      for (const int m : {0, 1, 2, 7, 67}) {
        for (const int n : {0, 1, 3, 7, 70}) {
          for (const int lda : {m, m + 3}) {
            std::vector<T> expected(static_cast<std::size_t>(lda * n) + 1, T(9));
            const Buffer<T> buffer = buffer_of(expected);
            xlaset(&uplo, &m, &n, &alpha, &beta, expected.data(), &lda, 1);
            // A `cl_mem` passes as the pointer, too.
            const Memory memory = buffer.view().descriptor().memory;
            lapack::laset(queue, uplo, m, n, alpha, beta, static_cast<T*>(memory.handle), lda,
                          memory.kind);
            const std::vector<T> actual = contents(buffer);
            // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the sign of zero counts.
            ASSERT_EQ(std::memcmp(actual.data(), expected.data(), actual.size() * sizeof(T)), 0)
                << uplo << ", " << m << " by " << n << ", lda " << lda;
          }
        }
      }
    }
  }
};

INSTANTIATE_TEST_SUITE_P(, Lapack, testing::ValuesIn(backend_names()), name_of_backend);

TEST_P(Lapack, LasetEqualsSlaset) { expect_same_as<float>(slaset_, 0.25F, -3.0F); }
TEST_P(Lapack, LasetEqualsDlaset) { expect_same_as<double>(dlaset_, -0.0, 0.1); }
TEST_P(Lapack, LasetEqualsZlaset) {
  expect_same_as<std::complex<double>>(zlaset_, {1.5, -2}, {-0.0, 7});
}

}  // namespace
}  // namespace stridefill::test
