// What the floating-point kernels share.
#pragma once

#include "cpu/number.h"

#define gg_cpu_matmul GG_TYPED(gg_cpu_matmul)
#define gg_cpu_matmul_add GG_TYPED(gg_cpu_matmul_add)
#define gg_cpu_softmax GG_TYPED(gg_cpu_softmax)
#define gg_cpu_softmax_gradient GG_TYPED(gg_cpu_softmax_gradient)

static inline number gg_cpu_sigmoid(number x) {
    number small = exp(-fabs(x));
    return (x < 0 ? small : 1) / (1 + small);
}

// log(1 + exp(x))
static inline number gg_cpu_softplus(number x) {
    return gg_cpu_larger(x, 0) + log1p(exp(-fabs(x)));
}

static inline const gg_cpu_array *gg_cpu_transposed(gg_cpu_call *call, const gg_cpu_array *view) {
    return gg_cpu_swap(call, view, -1, -2);
}

// A sequence [batch, position, head * size] or [batch, head, position, size], seen as the latter.
// The number of heads is in an attribute.
static inline gg_cpu_array *gg_cpu_by_heads(gg_cpu_call *call, const gg_cpu_array *x,
                                            const char *attribute) {
    const int64_t *size = x->shape.size;
    if (x->shape.rank == 4)
        return gg_cpu_reshape(call, x, x->shape);
    int64_t heads = gg_backend_int(call->node, attribute, 0);
    gg_cpu_require(call, x->shape.rank == 3 && heads > 0, "the rank must be 4, or 3 with %s",
                   attribute);
    return gg_cpu_swap(
        call,
        gg_cpu_reshape(call, x, (gg_cpu_shape){4, {size[0], size[1], heads, size[2] / heads}}), 1,
        2);
}

// y = a b and y += a b over the last two axes of views; the axes before them broadcast. Where y
// is the one that is broadcast, the products are summed. The rows of y must be contiguous.
void gg_cpu_matmul(gg_cpu_call *call, const gg_cpu_array *y, const gg_cpu_array *a,
                   const gg_cpu_array *b);
void gg_cpu_matmul_add(gg_cpu_call *call, const gg_cpu_array *y, const gg_cpu_array *a,
                       const gg_cpu_array *b);

// Softmax, or its logarithm, along some axes. The result may be the buffer of x, or of dy.
void gg_cpu_softmax(gg_cpu_call *call, const gg_cpu_array *y, const gg_cpu_array *x,
                    gg_cpu_axes axes, bool logarithm);
void gg_cpu_softmax_gradient(gg_cpu_call *call, const gg_cpu_array *dx, const gg_cpu_array *y,
                             const gg_cpu_array *dy, gg_cpu_axes axes, bool logarithm);
