// Matrix products through cuBLAS.
#pragma once

#include "call.h"

namespace gg_cuda {

cublasContext *open_blas();
void close_blas(cublasContext *handle) noexcept;

// Whether the device multiplies TF32 and bfloat16.
inline bool has_ampere_types(const cudaDeviceProp &properties) {
    return properties.major >= 8;
}

// [batch..., m, k] times [batch..., k, n], with any strides. The product is float32 scratch
// whatever the operands' type, so that the caller can add to it and round once.
Tensor multiply(Call &call, const Tensor &a, const Tensor &b);

} // namespace gg_cuda
