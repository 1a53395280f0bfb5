#include "gpu_support.hpp"

#include <mpi.h>
#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace stridefill::mpi {

std::optional<bool> ask_mpi_about(const std::string& backend) {
  if (backend == "opencl") return false;
#if defined(OMPI_HAVE_MPI_EXT_CUDA)
  if (backend == "cuda") return MPIX_Query_cuda_support() != 0;
#endif
#if defined(OMPI_HAVE_MPI_EXT_ROCM)
  if (backend == "hip") return MPIX_Query_rocm_support() != 0;
#endif
#if defined(MPIX_GPU_SUPPORT_CUDA)
  const int kind = backend == "cuda"   ? MPIX_GPU_SUPPORT_CUDA
                   : backend == "hip"  ? MPIX_GPU_SUPPORT_HIP
                   : backend == "sycl" ? MPIX_GPU_SUPPORT_ZE
                                       : -1;
  int is_supported = 0;
  if (kind < 0 || MPIX_GPU_query_support(kind, &is_supported) != MPI_SUCCESS) return std::nullopt;
  return is_supported != 0;
#else
  return std::nullopt;
#endif
}

}  // namespace stridefill::mpi
