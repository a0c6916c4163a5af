// cuBLAS's batched product on OpenBLAS, with cuBLAS's rules for its arguments.
#include "runtime.h"

#include <algorithm>
#include <cblas.h>
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <vector>

using namespace gg_emulator;

struct cublasContext {};

namespace {

// A batch of column-major matrices, as they are stored.
struct Matrices {
    const void *data;
    cudaDataType type;
    int rows, columns, leading;
    long long stride;

    size_t element_size() const {
        return type == CUDA_R_32F ? 4 : 2;
    }
    long long span() const {
        return rows && columns ? (columns - 1LL) * leading + rows : 0;
    }
    bool is_valid() const {
        return rows >= 0 && columns >= 0 && leading >= std::max(rows, 1) && stride >= 0 &&
               reinterpret_cast<uintptr_t>(data) % element_size() == 0;
    }
    bool is_on_device(int batch) const {
        return !span() || !batch ||
               is_device_memory(data, ((batch - 1) * stride + span()) * element_size());
    }
};

Matrices stored(const void *data, cudaDataType type, cublasOperation_t operation, int rows,
                int columns, int leading, long long stride) {
    if (operation == CUBLAS_OP_T)
        std::swap(rows, columns);
    return {data, type, rows, columns, leading, stride};
}

// TF32 keeps 10 bits of the fraction, to nearest with ties away from zero.
float to_tf32(float x) {
    return std::isfinite(x) ? __uint_as_float((__float_as_uint(x) + 0x1000) & ~0x1FFFU) : x;
}

float element_of(const Matrices &x, long long at) {
    if (x.type == CUDA_R_32F)
        return static_cast<const float *>(x.data)[at];
    return x.type == CUDA_R_16F ? __half2float(static_cast<const __half *>(x.data)[at])
                                : __bfloat162float(static_cast<const __nv_bfloat16 *>(x.data)[at]);
}

std::vector<float> widened(const Matrices &x, int index, bool tf32) {
    std::vector<float> wide(x.span());
    for (long long i = 0; i < x.span(); i++) {
        float value = element_of(x, index * x.stride + i);
        wide[i] = tf32 ? to_tf32(value) : value;
    }
    return wide;
}

CBLAS_TRANSPOSE transposition(cublasOperation_t operation) {
    return operation == CUBLAS_OP_T ? CblasTrans : CblasNoTrans;
}

} // namespace

// OpenBLAS's bits depend on its number of threads.
cublasStatus_t cublasCreate(cublasHandle_t *handle) {
    openblas_set_num_threads(1);
    *handle = new cublasContext;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    cublasStatus_t status = handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
    delete handle;
    return status;
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t) {
    return handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

const char *cublasGetStatusString(cublasStatus_t status) {
    static const char *const texts[] = {
        "success", "the handle was not created", "an argument breaks a rule of cuBLAS",
        "a matrix is not within device memory, or a kernel has failed",
        "these types are not supported"};
    return texts[status];
}

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t operation_a,
                                          cublasOperation_t operation_b, int m, int n, int k,
                                          const void *alpha, const void *a, cudaDataType type_a,
                                          int lda, long long stride_a, const void *b,
                                          cudaDataType type_b, int ldb, long long stride_b,
                                          const void *beta, void *c, cudaDataType type_c, int ldc,
                                          long long stride_c, int batch,
                                          cublasComputeType_t arithmetic, cublasGemmAlgo_t) {
    Matrices left = stored(a, type_a, operation_a, m, k, lda, stride_a);
    Matrices right = stored(b, type_b, operation_b, k, n, ldb, stride_b);
    Matrices result = stored(c, type_c, CUBLAS_OP_N, m, n, ldc, stride_c);
    bool tf32 = arithmetic == CUBLAS_COMPUTE_32F_FAST_TF32;
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (type_a != type_b || type_c != CUDA_R_32F || (tf32 && type_a != CUDA_R_32F))
        return CUBLAS_STATUS_NOT_SUPPORTED;
    if (batch < 0 || !left.is_valid() || !right.is_valid() || !result.is_valid() ||
        (batch > 1 && stride_c < result.span()) || is_device_memory(alpha, 1) ||
        is_device_memory(beta, 1))
        return CUBLAS_STATUS_INVALID_VALUE;
    if (sticky_error() || !left.is_on_device(batch) || !right.is_on_device(batch) ||
        !result.is_on_device(batch))
        return CUBLAS_STATUS_EXECUTION_FAILED;
    for (int i = 0; i < batch; i++)
        cblas_sgemm(CblasColMajor, transposition(operation_a), transposition(operation_b), m, n, k,
                    *static_cast<const float *>(alpha), widened(left, i, tf32).data(), lda,
                    widened(right, i, tf32).data(), ldb, *static_cast<const float *>(beta),
                    static_cast<float *>(c) + i * stride_c, ldc);
    return CUBLAS_STATUS_SUCCESS;
}
