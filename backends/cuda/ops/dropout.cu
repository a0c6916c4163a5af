// Dropout. Its mask follows from the node's `seed` and each element's place.
#include "launch.cuh"
#include "operators.h"

namespace gg_cuda {

namespace {

// SplitMix64, as a number in [0, 1).
__device__ float draw(uint64_t seed, int64_t place) {
    uint64_t z = (seed << 32) + (static_cast<uint64_t>(place) + 1) * 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return static_cast<float>((z ^ z >> 31) >> 40) * 0x1p-24F;
}

void dropout_forward(Call &call) {
    Tensor input = call.input(0);
    View x = input, given_ratio = call.input(1), training = call.input(2);
    View y = call.output(0, input.shape), mask = call.output(1, input.shape);
    auto seed = static_cast<uint64_t>(call.integer("seed", 0));
    for_each(call, input.count(), [=] __device__(int64_t i) {
        float ratio = !training || !training.integer(0) ? 0 : given_ratio ? given_ratio[0] : 0.5F;
        bool kept = draw(seed, i) >= ratio;
        y.store(i, x[i] * static_cast<float>(kept) / (1 - ratio));
        if (mask)
            mask.store(i, int64_t{kept});
    });
}

} // namespace

Family dropout_operators() {
    return {{"Dropout", 10, FLOATS, dropout_forward}};
}

} // namespace gg_cuda
