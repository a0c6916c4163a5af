// An instance of the backend: one CUDA device, its memory and its cuBLAS handle. All work goes to
// the default stream, so it happens in the order in which it is issued.
#pragma once

#include "failure.h"

struct cublasContext;

namespace gg_cuda {

struct Options {
    int device = 0;
    bool by_rank = false; // `device` is a rank on this host, and goes round the devices
    bool tf32 = false;
};

Options parse_options(const gg_backend_config &config);

class Device {
  public:
    explicit Device(const Options &options);
    Device(const Device &) = delete;
    ~Device();

    void select() const;
    void *allocate(size_t bytes);
    void upload(void *device, const void *host, size_t bytes);
    void download(void *host, const void *device, size_t bytes);

    // Its callers have no way to report a failure, so the next `wait` does.
    void release(void *memory) noexcept;
    void wait();

    const bool tf32;
    cudaDeviceProp properties{};
    cublasContext *blas = nullptr;
    std::string name, version;

  private:
    int ordinal;
    cudaError_t failed_release = cudaSuccess;
};

} // namespace gg_cuda
