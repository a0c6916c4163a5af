// How the backend gives up on a call. Every slot of the ABI catches a Failure and reports it.
#pragma once

#include "gradgate/backend.h"

#include <cuda_runtime.h>
#include <stdexcept>
#include <string>

namespace gg_cuda {

struct Failure : std::runtime_error {
    gg_backend_status status;

    explicit Failure(const std::string &text, gg_backend_status reported = GG_BACKEND_FAILED)
        : std::runtime_error(text), status(reported) {}
};

inline std::string describe(cudaError_t status) {
    return std::string(cudaGetErrorString(status)) + " (" + cudaGetErrorName(status) + ")";
}

inline void check(cudaError_t status, const char *action) {
    if (status != cudaSuccess)
        throw Failure(std::string(action) + ": " + describe(status));
}

} // namespace gg_cuda
