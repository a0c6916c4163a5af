// Softmax, for the losses that are built on it.
#pragma once

#include "call.h"

namespace gg_cuda {

// y = softmax(x) along `axes`, or its logarithm.
void softmax(const Call &call, const Tensor &y, const Tensor &x, Axes axes, bool logarithm);

} // namespace gg_cuda
