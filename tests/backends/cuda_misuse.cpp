// Kernels and calls that a GPU would punish, and one that it would not, for the emulator's tests.
// `cuda_misuse NAME` makes one of them, and prints what came of it.
#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <cstdio>
#include <map>
#include <string>

using gg_emulator::launch;

static const unsigned whole_warp = 0xFFFFFFFF;

static __global__ void nothing() {}

static __global__ void barrier_for_some() {
    if (threadIdx.x < 40)
        __syncthreads();
}

static __global__ void two_barriers() {
    if (threadIdx.x < 32) {
        __syncthreads();
        return;
    }
    __syncthreads();
}

static __global__ void shuffle_by(unsigned lanes) {
    if (threadIdx.x < lanes)
        __shfl_xor_sync(whole_warp, 1.0f, 1);
}

static __global__ void reverse(unsigned *result, bool waits) {
    __shared__ unsigned staged[64];
    staged[threadIdx.x] = __shfl_xor_sync(whole_warp, threadIdx.x, 1);
    if (waits)
        __syncthreads();
    result[threadIdx.x] = staged[63 - threadIdx.x];
}

static void *allocate(size_t bytes) {
    void *memory = nullptr;
    cudaMalloc(&memory, bytes);
    return memory;
}

static void print_reversed(bool waits) {
    unsigned host[64], *result = static_cast<unsigned *>(allocate(sizeof host));
    launch(1, 64, reverse, result, waits);
    cudaMemcpy(host, result, sizeof host, cudaMemcpyDeviceToHost);
    std::printf("first %u, last %u\n", host[0], host[63]);
    cudaFree(result);
}

// [2, 3] times [3, 2], where the first factor has room for `elements`.
static void multiply(int lda, size_t elements) {
    cublasHandle_t handle;
    cublasCreate(&handle);
    void *a = allocate(elements * sizeof(float)), *b = allocate(24), *c = allocate(16);
    const float one = 1, zero = 0;
    std::puts(cublasGetStatusString(cublasGemmStridedBatchedEx(
        handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 3, &one, a, CUDA_R_32F, lda, 0, b, CUDA_R_32F, 3, 0,
        &zero, c, CUDA_R_32F, 2, 0, 1, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT)));
    for (void *memory : {a, b, c})
        cudaFree(memory);
    cublasDestroy(handle);
}

static void copy_too_much() {
    char host[9] = {};
    void *memory = allocate(8);
    cudaMemcpy(memory, host, sizeof host, cudaMemcpyHostToDevice);
    cudaFree(memory);
}

int main(int count, char **arguments) {
    const std::map<std::string, void (*)()> uses = {
        {"empty_grid", [] { launch(0, 32, nothing); }},
        {"tall_grid", [] { launch(dim3(1, 65536), 32, nothing); }},
        {"large_block", [] { launch(1, dim3(64, 32), nothing); }},
        {"barrier_for_some", [] { launch(1, 64, barrier_for_some); }},
        {"two_barriers", [] { launch(1, 64, two_barriers); }},
        {"shuffle_for_some", [] { launch(1, 32, shuffle_by, 7U); }},
        {"short_warp", [] { launch(1, 8, shuffle_by, 8U); }},
        {"with_barrier", [] { print_reversed(true); }},
        {"without_barrier", [] { print_reversed(false); }},
        {"good_product", [] { multiply(2, 6); }},
        {"short_leading_dimension", [] { multiply(1, 6); }},
        {"short_matrix", [] { multiply(2, 5); }},
        {"long_copy", copy_too_much}};
    uses.at(arguments[count - 1])();
    cudaError_t status = cudaGetLastError();
    std::printf("%s: %s\n", cudaGetErrorName(status), cudaGetErrorString(status));
    std::printf("afterwards %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
