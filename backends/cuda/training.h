// The training slots of the ABI. The parameters, their gradients and moments stay on the device.
#pragma once

#include "call.h"

namespace gg_cuda {

using Slot = void(Work &work, gg_backend_training &call);
Slot accumulate, reset, all_reduce, unscale, clip, update;

// Declines a call that has a float64 parameter.
void require_float32(const gg_backend_training &call);

} // namespace gg_cuda
