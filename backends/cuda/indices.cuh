// Checks indices on the device, where a kernel cannot throw.
#pragma once

#include "copy.h"
#include "view.cuh"

namespace gg_cuda {

// A kernel passes each index through it, and must not use them on memory; then the host calls
// `finish`.
class IndexCheck {
  public:
    explicit IndexCheck(Call &call) : IndexCheck(zeros(call, GG_TYPE_INT64, {2})) {}

    __device__ int64_t within(int64_t index, int64_t low, int64_t end) const {
        if (index >= low && index < end)
            return index;
        record.store(0, int64_t{1});
        record.store(1, index);
        return 0;
    }

    // A negative index counts from the back.
    __device__ int64_t wrapped(int64_t index, int64_t size) const {
        index = within(index, -size, size);
        return index < 0 ? index + size : index;
    }

    void finish(Call &call) const {
        Shape found = call.download(Tensor::contiguous(memory, GG_TYPE_INT64, {2}));
        if (found[0])
            throw Failure("index " + std::to_string(found[1]) + " is out of range for its axis");
    }

  private:
    explicit IndexCheck(const Tensor &flag_and_index)
        : memory(flag_and_index.data), record(flag_and_index) {}

    void *memory;
    View record;
};

} // namespace gg_cuda
