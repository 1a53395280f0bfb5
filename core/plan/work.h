/// \file
/// The three questions that a plan answers. For C++ and OpenCL C.
#ifndef STRIDEFILL_WORK_H
#define STRIDEFILL_WORK_H

#ifndef __OPENCL_VERSION__
#include "core/plan/two_languages.h"
#endif

STRIDEFILL_BEGIN_NAMESPACE(stridefill::detail)

/// Which positions are written. The plan's *selector* is the operand that tells.
enum Which {
  which_all,      ///< Every one.
  which_masked,   ///< Those that a mask selects.
  which_matrix,   ///< A matrix, or one of its triangles. The selector is no array here: its offset
                  ///< is the position's distance above the diagonal.
  which_skipped,  ///< Those whose index, read from a list, is out of range.
};

/// What is written there.
enum What {
  what_pattern,  ///< A value, repeated. A matrix has a second one for its diagonal.
  what_source,   ///< The source's bytes, with their sign bits flipped if the plan has `signs`.
  what_count,    ///< One is added to the destination, which is a single integer.
};

/// Where the operands lie.
enum Where {
  where_strides,              ///< At their strides.
  where_indexed_destination,  ///< The destination is also moved by an index from a list.
  where_indexed_source,       ///< The source is.
  where_folded,  ///< The positions are ghost cells. A boundary's rules fold each onto the cell of
                 ///< the same array that it copies, or give it a constant.
};

STRIDEFILL_END_NAMESPACE
#endif
