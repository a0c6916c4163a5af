// Copies, fills and sums between tensors of any layout and type. Those with a destination do
// nothing if it is not wanted.
#pragma once

#include "call.h"

namespace gg_cuda {

// Element by element in row-major order, converting as Cast does. The counts must be equal.
void copy(const Call &call, const Tensor &to, const Tensor &from);

// A contiguous copy in scratch memory.
Tensor packed(Call &call, const Tensor &x, int32_t type);

void clear(const Tensor &contiguous);
Tensor zeros(Call &call, int32_t type, const Shape &shape);

// to = factor * from, summed along the axes over which `to` broadcasts to `from`.
void sum_to(const Call &call, const Tensor &to, const Tensor &from, float factor = 1);

} // namespace gg_cuda
