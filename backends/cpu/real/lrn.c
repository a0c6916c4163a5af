// LRN: y = x / (bias + alpha / size * sum x^2)^beta, with the sum over `size` nearby channels.
#include "cpu/real/real.h"

static void lrn_forward(gg_cpu_call *call) {
    const gg_cpu_array *x = gg_cpu_input(call, 0);
    int64_t size = gg_backend_int(call->node, "size", 0);
    gg_cpu_require(call, x->shape.rank >= 2 && size > 0, "it needs channels and a positive size");
    number weight = (number)gg_backend_float(call->node, "alpha", 1e-4F) / (number)size;
    number beta = (number)gg_backend_float(call->node, "beta", 0.75F);
    number bias = (number)gg_backend_float(call->node, "bias", 1);
    int64_t channels = x->shape.size[1], plane = gg_cpu_span(&x->shape, 2, x->shape.rank);
    const number *from = x->data;
    number *to = gg_cpu_zero(gg_cpu_result(call, 0, x->shape))->data;
    for (int64_t start = 0; start < x->count; start += plane) {
        int64_t channel = start / plane % channels;
        int64_t near = channel > (size - 1) / 2 ? channel - (size - 1) / 2 : 0;
        for (; near < channels && near - channel <= size / 2; near++) {
            const number *neighbour = from + start + (near - channel) * plane;
            for (int64_t i = 0; i < plane; i++)
                to[start + i] += neighbour[i] * neighbour[i];
        }
        for (int64_t i = start; i < start + plane; i++)
            to[i] = from[i] / pow(bias + weight * to[i], beta);
    }
}

const gg_cpu_op GG_TYPED(gg_cpu_lrn_ops)[] = {
    {"LRN", 1, lrn_forward, .attributes = "alpha beta bias size"},
    {0},
};
