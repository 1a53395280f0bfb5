# Header-only: its kernels are templates on the matrix's scalar, ordinal and offset types.
add_library(stridefill_sparse INTERFACE)
target_link_libraries(stridefill_sparse INTERFACE stridefill::kokkos stridefill_kokkos_kernels)
stridefill_export(stridefill_sparse sparse)
