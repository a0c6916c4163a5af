// Rows of a reduction, and the rules that all Reduce operators have in common.
#include "reference/kernels/reduce.h"

#include "reference/program/bound.h"

#include <math.h>

gg_status gg_plan_axis(const gg_shape *shape, int64_t axis, bool onwards, gg_axis_plan *plan) {
    GG_TRY(gg_axis(axis, shape->rank, &plan->axis));
    int end = onwards ? shape->rank : plan->axis + 1;
    plan->lanes = gg_lanes_over(shape, plan->axis, end);
    plan->axes = gg_axis_range(plan->axis, end);
    return GG_OK;
}

void gg_label_lanes(const gg_call *call, gg_axis_labels labels) {
    gg_label_all_but(call, gg_along(call)->axes, labels);
}

gg_reduction gg_reduction_over(const gg_shape *shape, unsigned axes) {
    gg_reduction over = {*shape, *shape, axes, 1, 1};
    for (int axis = 0; axis < shape->rank; axis++)
        if (axes >> axis & 1) {
            over.length *= shape->dim[axis];
            over.kept.dim[axis] = 1;
        }
    over.rows = gg_shape_count(&over.kept);
    return over;
}

gg_shape gg_reduced_shape(const gg_reduction *over, bool keep_axes) {
    gg_shape shape = {0};
    for (int axis = 0; axis < over->kept.rank; axis++)
        if (keep_axes || !(over->axes >> axis & 1))
            shape.dim[shape.rank++] = over->kept.dim[axis];
    return shape;
}

gg_status gg_reduction_rows(gg_arena *arena, const gg_reduction *over, const gg_tensor *x,
                            const gg_tensor **rows) {
    int64_t own[GG_MAX_RANK], strides[GG_MAX_RANK];
    gg_shape_strides(&over->shape, own);
    gg_shape order = {0};
    bool in_order = true;
    for (unsigned reduced = 0; reduced < 2; reduced++)
        for (int axis = 0; axis < over->shape.rank; axis++)
            if ((over->axes >> axis & 1) == reduced && over->shape.dim[axis] != 1) {
                in_order &= !order.rank || own[axis] < strides[order.rank - 1];
                strides[order.rank] = own[axis];
                order.dim[order.rank++] = over->shape.dim[axis];
            }
    *rows = x;
    if (in_order)
        return GG_OK;
    gg_tensor *copy;
    GG_TRY(gg_tensor_create_in(arena, x->type, &order, &copy));
    gg_copy_strided(x, 0, strides, &order, copy);
    *rows = copy;
    return GG_OK;
}

int64_t gg_reduction_place(const gg_reduction *over, int64_t row, int64_t i) {
    int64_t position = 0, stride = 1;
    for (int axis = over->shape.rank - 1; axis >= 0; axis--) {
        int64_t *index = over->axes >> axis & 1 ? &i : &row, size = over->shape.dim[axis];
        position += *index % size * stride;
        *index /= size;
        stride *= size;
    }
    return position;
}

// Equal terms round one way, so a long sum in order would itself be outside float64's bound.
double gg_sum(const double *x, int64_t count) {
    if (count > 1024)
        return gg_sum(x, count / 2) + gg_sum(x + count / 2, count - count / 2);
    double total = 0;
    for (int64_t i = 0; i < count; i++)
        total += x[i];
    return total;
}

double gg_sum_of_magnitudes(const double *x, int64_t count) {
    double total = 0;
    for (int64_t i = 0; i < count; i++)
        total += fabs(x[i]);
    return total;
}

double gg_sum_of_squares(const double *x, int64_t count) {
    double total = 0;
    for (int64_t i = 0; i < count; i++)
        total += x[i] * x[i];
    return total;
}

// A partial sum s is rounded by up to u |s|, so the errors have a deviation of at most
// u sqrt(squares / 3). This allows seven of those.
double gg_partial_sums_error(double squares) {
    return gg_finite_magnitude(7 * sqrt(squares / 3) / GG_BOUND_FACTOR);
}

typedef struct {
    gg_reduction over;
    const gg_reducer *reducer;
} reduce_plan;

gg_status gg_reduce_shape(gg_call *call, const gg_reducer *reducer) {
    const gg_tensor *x = call->in[0];
    gg_ints listed = gg_int_list(call, "axes");
    unsigned axes;
    GG_TRY(gg_axes(listed, x->shape.rank, &axes));
    if (!listed.count && !gg_int(call, "noop_with_empty_axes"))
        axes = gg_axis_range(0, x->shape.rank);
    reduce_plan *plan = GG_PLAN(call, reduce_plan);
    *plan = (reduce_plan){gg_reduction_over(&x->shape, axes), reducer};
    gg_shape shape = gg_reduced_shape(&plan->over, gg_int(call, "keepdims"));
    gg_set_output(call, 0, x->type, &shape);
    return GG_OK;
}

// The input's rows, as doubles unless the reducer takes them as integers.
static gg_status rows_of(const gg_call *call, const gg_tensor **rows) {
    const reduce_plan *plan = call->plan;
    const gg_tensor *x = call->in[0];
    if (!gg_is_floating(x->type) && !plan->reducer->integer) {
        gg_tensor *reals;
        GG_TRY(gg_tensor_convert(x, GG_FLOAT64, &reals));
        x = gg_tensor_keep(call->arena, reals);
    }
    return gg_reduction_rows(call->arena, &plan->over, x, rows);
}

gg_status gg_reduce_forward(gg_call *call) {
    const reduce_plan *plan = call->plan;
    const gg_reducer *reducer = plan->reducer;
    const gg_tensor *x;
    GG_TRY(rows_of(call, &x));
    gg_tensor *y = call->out[0];
    for (int64_t row = 0, n = plan->over.length; row < y->count; row++)
        if (gg_is_floating(y->type))
            y->real[row] = reducer->real(x->real + row * n, n);
        else if (reducer->integer)
            y->integer[row] = reducer->integer(y->type, x->integer + row * n, n);
        else
            y->integer[row] = gg_saturate(y->type, reducer->real(x->real + row * n, n));
    return GG_OK;
}

// Integers that go through floats may do so in float32, and be truncated on either side.
gg_status gg_reduce_bound(const gg_call *call, gg_tensor **scale) {
    const reduce_plan *plan = call->plan;
    bool floating = gg_is_floating(call->in[0]->type);
    if (!floating && plan->reducer->integer)
        return GG_OK;
    const gg_tensor *rows;
    GG_TRY(rows_of(call, &rows));
    for (int64_t row = 0, n = plan->over.length; row < scale[0]->count; row++) {
        const double *x = rows->real + row * n;
        double y = floating ? call->out[0]->real[row] : plan->reducer->real(x, n);
        double error = isfinite(y) ? plan->reducer->error(x, n, y, gg_sum_growth(call, n)) : 0;
        if (!floating)
            error =
                isfinite(y) ? 1 + GG_BOUND_FACTOR * gg_unit_roundoff(GG_FLOAT32) * error : INFINITY;
        scale[0]->real[row] = error;
    }
    return GG_OK;
}

void gg_reduce_label(const gg_call *call, gg_axis_labels labels) {
    const gg_reduction *over = call->plan;
    bool keeps_axes = call->out[0]->shape.rank == over->shape.rank;
    for (int axis = 0, place = 0; axis < over->shape.rank; axis++) {
        bool is_reduced = over->axes >> axis & 1;
        if (!is_reduced)
            labels.in[0].of[axis] = labels.out[0].of[place] = place + 1;
        place += keeps_axes || !is_reduced;
    }
}

gg_value *gg_unreduce(gg_builder *b, const gg_backward *g, gg_value *reduced) {
    const gg_reduction *over = g->call->plan;
    return gg_reshape(b, reduced, &over->kept);
}

gg_value *gg_norm_divisor(gg_builder *b, gg_value *norm) {
    return gg_where(b, gg_test(b, norm, "Equal", 0), gg_like(b, norm, INFINITY), norm);
}
