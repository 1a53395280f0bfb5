/// \file
/// The whole interface that names no backend. It needs no Kokkos or OpenCL header.
#pragma once

#include <stridefill/backends.hpp>
#include <stridefill/batch.hpp>
#include <stridefill/buffer.hpp>
#include <stridefill/dry_run.hpp>
#include <stridefill/error.hpp>
#include <stridefill/operations.hpp>
#include <stridefill/report.hpp>
#include <stridefill/version.hpp>
