// What the parts of the emulator share.
#pragma once

#include <cuda_runtime.h>
#include <string>

namespace gg_emulator {

// Sets the last error, with `reason` as its text. As on a GPU, cudaErrorLaunchFailure is sticky:
// every later call fails with it too.
cudaError_t fail(cudaError_t status, const std::string &reason);
cudaError_t sticky_error();

// Whether all these bytes lie in one allocation from cudaMalloc.
bool is_device_memory(const void *start, size_t bytes);

} // namespace gg_emulator
