// Reductions along a set of axes, and ArgMax and ArgMin. Each is a function of one lane.
#include "cpu/number.h"

typedef struct {
    number (*of)(const number *x, int64_t count);
} reduction;

static gg_cpu_shape reduced_shape(gg_cpu_call *call, const gg_cpu_shape *shape, gg_cpu_axes axes) {
    if (gg_backend_int(call->node, "keepdims", 1))
        return gg_cpu_collapse(shape, axes);
    gg_cpu_shape kept = {0};
    for (int32_t axis = 0; axis < shape->rank; axis++)
        if (!(axes >> axis & 1))
            gg_cpu_append(call, &kept, 1, &shape->size[axis]);
    return kept;
}

static void reduce_along(gg_cpu_call *call, gg_cpu_axes axes) {
    const reduction *reduce = call->op->detail;
    const gg_cpu_array *x = gg_cpu_input_view(call, 0);
    gg_cpu_lanes lanes = gg_cpu_read_lanes(call, x, axes);
    number *y = gg_cpu_result(call, 0, reduced_shape(call, &x->shape, axes))->data;
    for (int64_t i = 0; i < lanes.count; i++)
        y[i] = reduce->of((number *)lanes.data + i * lanes.length, lanes.length);
}

static void reduce_forward(gg_cpu_call *call) {
    reduce_along(call, gg_cpu_reduced_axes(call));
}

static number lowest(const number *x, int64_t count) {
#if GG_CPU_REAL
    if (count == 0)
        return INFINITY;
#endif
    number least = x[0];
    for (int64_t i = 1; i < count; i++)
        least = gg_cpu_smaller(least, x[i]);
    return least;
}

static number product(const number *x, int64_t count) {
    number total = 1;
    for (int64_t i = 0; i < count; i++)
        total *= x[i];
    return total;
}

static number sum_of_squares(const number *x, int64_t count) {
    return gg_cpu_dot(x, x, count);
}

static number mean(const number *x, int64_t count) {
    return gg_cpu_sum(x, count) / (number)count;
}

static number norm_1(const number *x, int64_t count) {
    if (count > 1)
        return norm_1(x, count / 2) + norm_1(x + count / 2, count - count / 2);
    return count == 0 ? 0 : x[0] < 0 ? -x[0] : x[0];
}

// What an empty set of integers gives depends on their declared type.
static bool has_result(const gg_backend_node *node) {
    return GG_CPU_REAL || gg_backend_count(node->inputs[0]) > 0;
}

#if GG_CPU_REAL
static number norm_2(const number *x, int64_t count) {
    return sqrt(sum_of_squares(x, count));
}

static number log_sum(const number *x, int64_t count) {
    return log(gg_cpu_sum(x, count));
}

static number shifted_exponentials(const number *x, int64_t count, number shift) {
    if (count == 1)
        return exp(x[0] - shift);
    return shifted_exponentials(x, count / 2, shift) +
           shifted_exponentials(x + count / 2, count - count / 2, shift);
}

static number log_sum_exp(const number *x, int64_t count) {
    number peak = gg_cpu_peak(x, count);
    return isfinite(peak) ? peak + log(shifted_exponentials(x, count, peak)) : peak;
}

static void global_pool_forward(gg_cpu_call *call) {
    reduce_along(call, gg_cpu_axis_range(2, gg_cpu_input_shape(call, 0).rank));
}
#endif

static void arg_forward(gg_cpu_call *call) {
    const reduction *reduce = call->op->detail;
    const gg_cpu_array *x = gg_cpu_input_view(call, 0);
    gg_cpu_axes axes =
        1U << gg_cpu_axis(call, gg_backend_int(call->node, "axis", 0), x->shape.rank);
    bool last = gg_backend_int(call->node, "select_last_index", 0);
    gg_cpu_lanes lanes = gg_cpu_read_lanes(call, x, axes);
    gg_cpu_require(call, lanes.length > 0 || lanes.count == 0, "an empty axis has no extreme");
    int64_t *y =
        gg_cpu_result_as(call, 0, GG_TYPE_INT64, reduced_shape(call, &x->shape, axes))->data;
    for (int64_t i = 0; i < lanes.count; i++) {
        const number *lane = (number *)lanes.data + i * lanes.length;
        number extreme = reduce->of(lane, lanes.length);
        y[i] = last ? lanes.length - 1 : 0;
        while (lane[y[i]] != extreme && !gg_cpu_is_nan(lane[y[i]]))
            y[i] += last ? -1 : 1;
    }
}

#define REDUCE "axes keepdims noop_with_empty_axes"
#define ARG "axis keepdims select_last_index"

const gg_cpu_op GG_TYPED(gg_cpu_reduce_ops)[] = {
    {"ReduceSum", 1, reduce_forward, NULL, &(reduction){gg_cpu_sum}, GG_BACKEND_STRIDED, REDUCE},
    {"ReduceSumSquare", 1, reduce_forward, NULL, &(reduction){sum_of_squares}, 0, REDUCE},
    {"ReduceProd", 1, reduce_forward, NULL, &(reduction){product}, 0, REDUCE},
    {"ReduceL1", 1, reduce_forward, NULL, &(reduction){norm_1}, 0, REDUCE},
    {"ReduceMean", 1, reduce_forward, NULL, &(reduction){mean}, 0, REDUCE, .accepts = has_result},
    {"ReduceMax", 1, reduce_forward, NULL, &(reduction){gg_cpu_peak}, 0, REDUCE,
     .accepts = has_result},
    {"ReduceMin", 1, reduce_forward, NULL, &(reduction){lowest}, 0, REDUCE, .accepts = has_result},
    {"ArgMax", 1, arg_forward, NULL, &(reduction){gg_cpu_peak}, 0, ARG},
    {"ArgMin", 1, arg_forward, NULL, &(reduction){lowest}, 0, ARG},
#if GG_CPU_REAL
    {"ReduceL2", 1, reduce_forward, NULL, &(reduction){norm_2}, 0, REDUCE},
    {"ReduceLogSum", 1, reduce_forward, NULL, &(reduction){log_sum}, 0, REDUCE},
    {"ReduceLogSumExp", 1, reduce_forward, NULL, &(reduction){log_sum_exp}, 0, REDUCE},
    {"GlobalAveragePool", 1, global_pool_forward, NULL, &(reduction){mean}},
    {"GlobalMaxPool", 1, global_pool_forward, NULL, &(reduction){gg_cpu_peak}},
#endif
    {0},
};
