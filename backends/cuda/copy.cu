// The kernels behind copies and plain sums.
#include "copy.h"

#include "launch.cuh"

namespace gg_cuda {

void copy(const Call &call, const Tensor &to, const Tensor &from) {
    if (!to)
        return;
    if (to.count() != from.count())
        throw Failure("cannot copy " + std::to_string(from.count()) + " elements to " +
                      std::to_string(to.count()));
    View target = to, source = from;
    for_each(call, to.count(), [=] __device__(int64_t i) { target.assign(i, source, i); });
}

Tensor packed(Call &call, const Tensor &x, int32_t type) {
    Tensor contiguous = call.scratch(type, x.shape);
    copy(call, contiguous, x);
    return contiguous;
}

void clear(const Tensor &contiguous) {
    if (contiguous && contiguous.count())
        check(cudaMemset(contiguous.data, 0, contiguous.bytes()), "cudaMemset");
}

Tensor zeros(Call &call, int32_t type, const Shape &shape) {
    Tensor tensor = call.scratch(type, shape);
    clear(tensor);
    return tensor;
}

void sum_to(const Call &call, const Tensor &to, const Tensor &from, float factor) {
    View terms = from;
    sum_into(call, to, from.shape, [=] __device__(int64_t i) { return factor * terms[i]; });
}

} // namespace gg_cuda
