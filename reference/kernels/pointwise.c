// Helpers for the kernels, gradients, bounds and kinks of pointwise functions.
#include "reference/kernels/pointwise.h"

int64_t gg_operand_position(const gg_call *call, int k, int64_t position) {
    const gg_shape *whole = &call->out[0]->shape;
    if (call->in[k]->count == call->out[0]->count)
        return position;
    gg_shape own = gg_operand_shape(call, k);
    int64_t found = 0, stride = 1;
    for (int back = 1; back <= own.rank; back++) {
        int64_t size = whole->dim[whole->rank - back];
        if (own.dim[own.rank - back] != 1) {
            found += position % size * stride;
            stride *= size;
        }
        position /= size;
    }
    return found;
}

gg_element gg_operand_element(const gg_call *call, int k, int64_t position) {
    return call->in[k]->elements[gg_operand_position(call, k, position)];
}

gg_walk gg_walk_input(const gg_call *call, int k) {
    gg_walk walk = gg_walk_over(&call->out[0]->shape);
    gg_walk_broadcast(&walk, &call->in[k]->shape);
    return walk;
}

double gg_sigmoid(double x) {
    double small = gg_exp(-fabs(x));
    return (x < 0 ? small : 1) / (1 + small);
}

double gg_softplus(double x) {
    return (x > 0 ? x : 0) + gg_log1p(gg_exp(-fabs(x)));
}

void gg_step_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_zeros_like(b, g->x[0]);
}

void gg_kinks_at(const gg_call *call, const gg_tensor *dy, gg_corner corner, gg_kinks *kinks) {
    for (int64_t i = 0; i < call->in[0]->count; i++)
        if (call->in[0]->real[i] == corner.at)
            gg_kink(kinks, (gg_place){0, i}, dy->real[i], corner.taken, corner.left, corner.right);
        else if (isnan(call->in[0]->real[i]))
            gg_nan_kink(kinks, (gg_place){0, i});
}

double gg_kink_distance_from(const gg_call *call, double point) {
    if (!gg_is_floating(call->in[0]->type))
        return INFINITY;
    double nearest = DBL_MAX;
    for (int64_t i = 0; i < call->in[0]->count; i++)
        nearest = gg_nearer_kink(nearest, call->in[0]->real[i] - point);
    return nearest;
}

gg_status gg_bound_nan_open(const gg_call *call, gg_tensor **scale) {
    for (int64_t i = 0; gg_is_floating(call->in[0]->type) && i < scale[0]->count; i++)
        if (isnan(call->in[0]->real[i]))
            scale[0]->real[i] = INFINITY;
    return GG_OK;
}

gg_status gg_bound_gated(const gg_call *call, gg_tensor **scale) {
    GG_TRY(gg_bound_elementwise_plus_input(call, scale));
    gg_open_limits(call, scale[0]);
    return GG_OK;
}

void gg_open_limits(const gg_call *call, gg_tensor *scale) {
    for (int64_t i = 0; i < scale->count; i++)
        if (isinf(call->in[0]->real[i]) && isnan(call->out[0]->real[i]))
            scale->real[i] = INFINITY;
}

void gg_open_limit_gradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    (void)dy;
    for (int64_t i = 0; i < call->in[0]->count; i++)
        if (isinf(call->in[0]->real[i]))
            gg_nan_kink(kinks, (gg_place){0, i});
}

void gg_open_zero_divisors(const gg_call *call, gg_tensor *scale) {
    for (int64_t i = 0; !gg_is_floating(call->in[1]->type) && i < scale->count; i++)
        if (gg_operand_element(call, 1, i).integer == 0)
            scale->real[i] = INFINITY;
}
