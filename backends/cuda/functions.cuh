// Scalar functions that activations and losses share, in forms that cannot overflow.
#pragma once

#include <cuda_runtime.h>
#include <math.h>

namespace gg_cuda {

__device__ inline float sign_of(float x) {
    return x > 0 ? 1 : x < 0 ? -1 : x;
}

__device__ inline float sigmoid(float x) {
    float small = expf(-fabsf(x));
    return (x < 0 ? small : 1) / (1 + small);
}

__device__ inline float softplus(float x) {
    return (x > 0 ? x : 0) + log1pf(expf(-fabsf(x)));
}

} // namespace gg_cuda
