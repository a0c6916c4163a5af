// Stands in for the CUDA runtime and language, so that a host compiler can build the .cu files.
// It has only what they use.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <type_traits>

#define CUDART_VERSION 0

#define __global__
#define __device__
#define __launch_bounds__(threads)
#define __shared__ static // blocks run one at a time

struct dim3 {
    unsigned x, y, z;

    constexpr dim3(unsigned along_x = 1, unsigned along_y = 1, unsigned along_z = 1)
        : x(along_x), y(along_y), z(along_z) {}
};

extern dim3 gridDim, blockDim, blockIdx, threadIdx;

enum cudaError_t {
    cudaSuccess,
    cudaErrorInvalidValue,
    cudaErrorMemoryAllocation,
    cudaErrorInvalidConfiguration,
    cudaErrorNoDevice,
    cudaErrorInvalidDevice,
    cudaErrorLaunchFailure
};

enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };

struct cudaDeviceProp {
    const char *name;
    int major, minor, multiProcessorCount;
};

cudaError_t cudaGetDeviceCount(int *count);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaGetLastError();
const char *cudaGetErrorName(cudaError_t status);
const char *cudaGetErrorString(cudaError_t status);

cudaError_t cudaMalloc(void **memory, size_t bytes);
cudaError_t cudaFree(void *memory);
cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaMemset(void *memory, int value, size_t bytes);

namespace gg_emulator {

void run_grid(dim3 grid, dim3 block, const std::function<void()> &thread);

// `line` tells one place of meeting from another.
void meet_block(int line);
uint64_t exchange_in_warp(unsigned mask, uint64_t value, int lane_xor, int line);

// kernel<<<grid, block>>>(arguments...)
template <class... Parameters>
void launch(dim3 grid, dim3 block, void (*kernel)(Parameters...), Parameters... arguments) {
    static_assert((sizeof(Parameters) + ... + 0) <= 4096, "a kernel's parameters are limited");
    static_assert((std::is_trivially_copyable_v<Parameters> && ...),
                  "a kernel's parameters reach the device as bytes");
    run_grid(grid, block, [&] { kernel(arguments...); });
}

} // namespace gg_emulator

inline void __syncthreads(int line = __builtin_LINE()) {
    gg_emulator::meet_block(line);
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, int lane_xor, int line = __builtin_LINE()) {
    uint64_t bits = 0;
    static_assert(sizeof value <= sizeof bits);
    std::memcpy(&bits, &value, sizeof value);
    bits = gg_emulator::exchange_in_warp(mask, bits, lane_xor, line);
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

// A thread is never interrupted between two meetings.
inline float atomicAdd(float *address, float value) {
    float old = *address;
    *address = old + value;
    return old;
}

// It saturates, where a cast would be undefined.
inline long long __float2ll_rz(float x) {
    return std::fabs(x) < 0x1p63f ? static_cast<long long>(x) : x > 0 ? INT64_MAX : INT64_MIN;
}

inline unsigned __float_as_uint(float x) {
    unsigned bits;
    std::memcpy(&bits, &x, sizeof bits);
    return bits;
}

inline float __uint_as_float(unsigned bits) {
    float x;
    std::memcpy(&x, &bits, sizeof x);
    return x;
}
