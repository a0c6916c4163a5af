// Checks on the inputs of an operator that has no shape rule. An input that is left out passes.
#pragma once

#include "reference/builder.h"

gg_status gg_require_rank(const gg_expansion *e, int input, int rank);
gg_status gg_require_shape(const gg_expansion *e, int input, const gg_shape *shape);

// One length from 0 to `most` for each of `batch` rows. Lengths are data, so those that other
// nodes compute cannot be checked.
gg_status gg_require_lengths(const gg_expansion *e, int input, int64_t batch, int64_t most);

// The element of a GG_SHAPING input that must have exactly one.
gg_status gg_require_integer(const gg_call *call, int input, int64_t *integer);
