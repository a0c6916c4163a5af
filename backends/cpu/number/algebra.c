// Arithmetic on whole arrays and lanes, from which larger kernels are put together.
#include "cpu/number.h"

enum { PAIRWISE_BLOCK = 16 };

void gg_cpu_map(gg_cpu_call *call, const gg_cpu_array *y, gg_cpu_binary *f, const gg_cpu_array *a,
                const gg_cpu_array *b) {
    for (gg_cpu_walk w = gg_cpu_first_row(call, (gg_cpu_operands){y, a, b}); w.rows_left;
         gg_cpu_next_row(&w)) {
        number *out = (number *)y->data + w.offset[0];
        const number *left = (number *)a->data + w.offset[1],
                     *right = (number *)b->data + w.offset[2];
        for (int64_t i = 0; i < w.length; i++)
            out[i * w.step[0]] = f(left[i * w.step[1]], right[i * w.step[2]]);
    }
}

gg_cpu_array *gg_cpu_combine(gg_cpu_call *call, gg_cpu_binary *f, const gg_cpu_array *a,
                             const gg_cpu_array *b) {
    gg_cpu_array *y =
        gg_cpu_new(call, call->type, gg_cpu_broadcast_shape(call, &a->shape, &b->shape));
    gg_cpu_map(call, y, f, a, b);
    return y;
}

gg_cpu_array *gg_cpu_scalar(gg_cpu_call *call, number value) {
    gg_cpu_array *scalar = gg_cpu_new(call, call->type, (gg_cpu_shape){0});
    *(number *)scalar->data = value;
    return scalar;
}

void gg_cpu_scale(const gg_cpu_array *x, number factor) {
    number *data = x->data;
    for (int64_t i = 0; factor != 1 && i < x->count; i++)
        data[i] *= factor;
}

number gg_cpu_sum(const number *x, int64_t count) {
    if (count > PAIRWISE_BLOCK)
        return gg_cpu_sum(x, count / 2) + gg_cpu_sum(x + count / 2, count - count / 2);
    number total = 0;
    for (int64_t i = 0; i < count; i++)
        total += x[i];
    return total;
}

number gg_cpu_dot(const number *a, const number *b, int64_t count) {
    int64_t half = count / 2;
    if (count > PAIRWISE_BLOCK)
        return gg_cpu_dot(a, b, half) + gg_cpu_dot(a + half, b + half, count - half);
    number total = 0;
    for (int64_t i = 0; i < count; i++)
        total += a[i] * b[i];
    return total;
}

number gg_cpu_peak(const number *x, int64_t count) {
#if GG_CPU_REAL
    if (count == 0)
        return -INFINITY;
#endif
    number peak = x[0];
    for (int64_t i = 1; i < count; i++)
        peak = gg_cpu_larger(peak, x[i]);
    return peak;
}

void gg_cpu_sum_to(gg_cpu_call *call, const gg_cpu_array *y, const gg_cpu_array *x) {
    if (!y)
        return;
    gg_cpu_broadcast(call, y, &x->shape); // refuses shapes that do not fit
    gg_cpu_axes axes = 0;
    for (int32_t axis = 0; axis < x->shape.rank; axis++) {
        int32_t own = axis - (x->shape.rank - y->shape.rank);
        if (own < 0 || y->shape.size[own] == 1)
            axes |= 1U << axis;
    }
    gg_cpu_lanes lanes = gg_cpu_read_lanes(call, x, axes);
    for (int64_t i = 0; i < lanes.count; i++)
        ((number *)y->data)[i] = gg_cpu_sum((number *)lanes.data + i * lanes.length, lanes.length);
}
