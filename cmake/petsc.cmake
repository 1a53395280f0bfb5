# PETSc is the oracle of the exchange's tests, and a peer in its benchmark. Where pkg-config finds
# it, this defines PkgConfig::stridefill_petsc in the including folder.
option(STRIDEFILL_USE_PETSC
  "Compare the halo exchange with PETSc if it is found; it must be built on the same MPI" ON)
find_package(PkgConfig QUIET)
if(STRIDEFILL_USE_PETSC AND PKG_CONFIG_FOUND)
  pkg_check_modules(stridefill_petsc QUIET IMPORTED_TARGET PETSc)
endif()
