// The emulated device, its errors and its memory.
#include "runtime.h"

#include <cstdlib>
#include <map>
#include <utility>

using namespace gg_emulator;

static cudaError_t last_error, sticky;
static std::map<cudaError_t, std::string> reasons;
static std::map<uintptr_t, size_t> allocations;

cudaError_t gg_emulator::fail(cudaError_t status, const std::string &reason) {
    reasons[status] = reason;
    if (status == cudaErrorLaunchFailure)
        sticky = status;
    return last_error = status;
}

cudaError_t gg_emulator::sticky_error() {
    return sticky;
}

cudaError_t cudaGetLastError() {
    return std::exchange(last_error, sticky);
}

const char *cudaGetErrorName(cudaError_t status) {
    static const char *const names[] = {"cudaSuccess",
                                        "cudaErrorInvalidValue",
                                        "cudaErrorMemoryAllocation",
                                        "cudaErrorInvalidConfiguration",
                                        "cudaErrorNoDevice",
                                        "cudaErrorInvalidDevice",
                                        "cudaErrorLaunchFailure"};
    return names[status];
}

const char *cudaGetErrorString(cudaError_t status) {
    return reasons[status].c_str();
}

cudaError_t cudaGetDeviceCount(int *count) {
    *count = 1;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    return device == 0 ? cudaSuccess : fail(cudaErrorInvalidDevice, "there is only device 0");
}

// It has so few multiprocessors that the grid-stride loops go round even on small cases.
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
    *properties = {"host CPU emulating CUDA, not a GPU", 8, 0, 1};
    return cudaSetDevice(device);
}

cudaError_t cudaDeviceSynchronize() {
    return sticky;
}

bool gg_emulator::is_device_memory(const void *start, size_t bytes) {
    auto address = reinterpret_cast<uintptr_t>(start);
    auto next = allocations.upper_bound(address);
    if (next == allocations.begin())
        return false;
    auto [base, size] = *std::prev(next);
    return bytes <= size && address - base <= size - bytes;
}

// Each is an allocation of the host, so that AddressSanitizer knows its ends. It starts as NaNs.
cudaError_t cudaMalloc(void **memory, size_t bytes) {
    if (sticky)
        return sticky;
    if (posix_memalign(memory, 256, bytes) != 0)
        return fail(cudaErrorMemoryAllocation, "out of memory");
    std::memset(*memory, 0xFF, bytes);
    allocations[reinterpret_cast<uintptr_t>(*memory)] = bytes;
    return cudaSuccess;
}

cudaError_t cudaFree(void *memory) {
    if (memory && !allocations.erase(reinterpret_cast<uintptr_t>(memory)))
        return fail(cudaErrorInvalidValue, "the address is not one that cudaMalloc gave");
    std::free(memory);
    return sticky;
}

static cudaError_t check_device_range(const void *start, size_t bytes) {
    if (!is_device_memory(start, bytes))
        return fail(cudaErrorInvalidValue, "the bytes are not within one device allocation");
    return sticky;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
    bool uploads = kind == cudaMemcpyHostToDevice;
    if (is_device_memory(uploads ? from : to, 1))
        return fail(cudaErrorInvalidValue, "the host's side of the copy is device memory");
    cudaError_t status = check_device_range(uploads ? to : from, bytes);
    if (status == cudaSuccess)
        std::memcpy(to, from, bytes);
    return status;
}

cudaError_t cudaMemset(void *memory, int value, size_t bytes) {
    cudaError_t status = check_device_range(memory, bytes);
    if (status == cudaSuccess)
        std::memset(memory, value, bytes);
    return status;
}
