// Dropout. Its mask follows from the node's `seed` and each element's place.
#include "cpu/movement/movement.h"

// SplitMix64, as a number in [0, 1).
static double draw(uint64_t seed, uint64_t place) {
    uint64_t z = (seed << 32) + (place + 1) * 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return (double)((z ^ z >> 31) >> 11) * 0x1p-53;
}

static void drop(gg_cpu_call *call, uint8_t *kept) {
    if (call->node->inputs[0]->type > GG_TYPE_BFLOAT16 ||
        (call->node->inputs[1] && call->node->inputs[1]->type > GG_TYPE_BFLOAT16))
        gg_cpu_decline(call, "Dropout of an 8-bit type in training mode");
    double ratio = call->node->inputs[1]
                       ? *(const double *)gg_cpu_input_as(call, 1, GG_TYPE_FLOAT64)->data
                       : 0.5;
    uint64_t seed = (uint64_t)gg_backend_int(call->node, "seed", 0);
    const gg_cpu_array *input = gg_cpu_input_as(call, 0, GG_TYPE_FLOAT64);
    const double *x = input->data;
    double *y = gg_cpu_result_as(call, 0, GG_TYPE_FLOAT64, input->shape)->data;
    for (int64_t i = 0; i < input->count; i++) {
        kept[i] = draw(seed, (uint64_t)i) >= ratio;
        y[i] = x[i] * kept[i] / (1 - ratio);
    }
}

void gg_cpu_dropout_forward(gg_cpu_call *call) {
    gg_cpu_array *mask = gg_cpu_result_as(call, 1, GG_TYPE_BOOL, gg_cpu_input_shape(call, 0));
    if (gg_backend_input(call->node, 2) && gg_cpu_integer(call, 2)) {
        drop(call, mask->data);
        return;
    }
    memset(mask->data, 1, (size_t)mask->count);
    gg_cpu_emit(call, 0, gg_cpu_raw(call, 0));
}
