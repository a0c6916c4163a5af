// Finding a device, starting CUDA on it, and moving memory.
#include "device.h"

#include "blas.h"

#include <utility>

namespace gg_cuda {

// Without a driver the count is left unwritten, so any error means that there is no GPU.
static int count_devices() {
    int count = 0;
    cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaSuccess && count > 0)
        return count;
    throw Failure("no GPU: " + describe(status == cudaSuccess ? cudaErrorNoDevice : status) +
                      ". It needs an NVIDIA GPU and a driver for CUDA " +
                      std::to_string(CUDART_VERSION / 1000) +
                      " (see nvidia-smi); -b cuda-emulated runs the same kernels without one",
                  GG_BACKEND_UNAVAILABLE);
}

static int choose_device(const Options &options) {
    int count = count_devices();
    if (!options.by_rank && options.device >= count)
        throw Failure("device is " + std::to_string(options.device) + ", but must be below " +
                      std::to_string(count) + ", the number of devices");
    return options.device % count;
}

#ifdef GG_CUDA_EMULATED
static std::string device_text(const cudaDeviceProp &properties, int) {
    return properties.name;
}

static std::string version_text() {
    return GG_CUDA_VERSION;
}
#else
static std::string device_text(const cudaDeviceProp &properties, int ordinal) {
    return std::string(properties.name) + " (device " + std::to_string(ordinal) + ", sm_" +
           std::to_string(properties.major * 10 + properties.minor) + ")";
}

static std::string version_text() {
    return GG_CUDA_VERSION ", CUDA " + std::to_string(CUDART_VERSION / 1000) + "." +
           std::to_string(CUDART_VERSION % 1000 / 10);
}
#endif

Device::Device(const Options &options) : tf32(options.tf32), ordinal(choose_device(options)) {
    select();
    check(cudaGetDeviceProperties(&properties, ordinal), "cudaGetDeviceProperties");
    name = device_text(properties, ordinal);
    version = version_text();
    if (tf32 && !has_ampere_types(properties))
        throw Failure("tf32=on needs sm_80 or later, but this is " + name, GG_BACKEND_UNAVAILABLE);
    blas = open_blas();
}

Device::~Device() {
    close_blas(blas);
}

void Device::select() const {
    check(cudaSetDevice(ordinal), "cudaSetDevice");
}

void *Device::allocate(size_t bytes) {
    void *memory = nullptr;
    check(cudaMalloc(&memory, bytes ? bytes : 1), "cudaMalloc");
    return memory;
}

void Device::upload(void *device, const void *host, size_t bytes) {
    if (bytes)
        check(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice), "cudaMemcpy to the device");
}

void Device::download(void *host, const void *device, size_t bytes) {
    if (bytes)
        check(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost), "cudaMemcpy to the host");
}

void Device::release(void *memory) noexcept {
    cudaError_t status = cudaFree(memory);
    if (failed_release == cudaSuccess)
        failed_release = status;
}

void Device::wait() {
    check(cudaDeviceSynchronize(), "a kernel failed");
    check(std::exchange(failed_release, cudaSuccess), "cudaFree");
}

} // namespace gg_cuda
