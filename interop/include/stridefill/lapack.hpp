/// \file
/// LAPACK's `xLASET`. It needs no LAPACK.
#pragma once

#include <cstdint>
#include <string>

#include <stridefill/stridefill.hpp>

namespace stridefill::lapack {

/// Writes `beta` on the diagonal of the column-major `m` by `n` matrix `a`, and `alpha` above it
/// (`uplo` 'U'), below it ('L') or on both sides (anything else). As in LAPACK, an `m` or `n` below
/// 1 does nothing; an `lda` below `m` throws. `kind` says where `a` points.
template <class Q, class Alpha, class Beta, class T>
void laset(Q&& queue, char uplo, std::int64_t m, std::int64_t n, const Alpha& alpha,
           const Beta& beta, T* a, std::int64_t lda, MemoryKind kind = MemoryKind::host) {
  if (m < 1 || n < 1) return;
  if (lda < m) {
    throw Error("stridefill::lapack::laset: lda is " + std::to_string(lda) + ", less than m, " +
                std::to_string(m));
  }
  Identity identity;
  if (uplo == 'U' || uplo == 'u') identity.part(Part::upper);
  if (uplo == 'L' || uplo == 'l') identity.part(Part::lower);
  set_identity(queue, view(a, {m, n}, {1, lda}, kind), identity.diagonal(beta).off_diagonal(alpha));
}

/// The same on host memory, on the calling thread.
template <class Alpha, class Beta, class T>
void laset(char uplo, std::int64_t m, std::int64_t n, const Alpha& alpha, const Beta& beta, T* a,
           std::int64_t lda) {
  lapack::laset(host_queue(), uplo, m, n, alpha, beta, a, lda);
}

}  // namespace stridefill::lapack
