// Operators that give the same elements, in the same order, another shape.
#include "cpu/movement/movement.h"

static void reshape_forward(gg_cpu_call *call) {
    const gg_cpu_array *x = gg_cpu_raw(call, 0);
    gg_cpu_shape shape = gg_cpu_shape_in(call, 1);
    int64_t *inferred = NULL;
    for (int32_t axis = 0; axis < shape.rank; axis++) {
        if (shape.size[axis] == 0 && !gg_backend_int(call->node, "allowzero", 0))
            shape.size[axis] = x->shape.size[gg_cpu_axis(call, axis, x->shape.rank)];
        if (shape.size[axis] == -1 && !inferred)
            inferred = &shape.size[axis];
    }
    if (inferred) {
        *inferred = 1;
        int64_t others = gg_cpu_count(call, &shape);
        gg_cpu_require(call, others > 0, "a size of -1 cannot be inferred beside a size of 0");
        *inferred = x->count / others;
    }
    gg_cpu_emit_as(call, 0, x, shape);
}

static void flatten_forward(gg_cpu_call *call) {
    const gg_cpu_array *x = gg_cpu_raw(call, 0);
    int64_t given = gg_backend_int(call->node, "axis", 1);
    int32_t rank = x->shape.rank, axis = given == rank ? rank : gg_cpu_axis(call, given, rank);
    gg_cpu_emit_as(
        call, 0, x,
        (gg_cpu_shape){2, {gg_cpu_span(&x->shape, 0, axis), gg_cpu_span(&x->shape, axis, rank)}});
}

static void squeeze_forward(gg_cpu_call *call) {
    const gg_cpu_array *x = gg_cpu_raw(call, 0), *list = gg_cpu_integers(call, "axes", 1);
    if (list && list->count == 0)
        gg_cpu_decline(call, "implementations differ on an empty list of axes");
    gg_cpu_axes axes = gg_cpu_axis_set(call, list, x->shape.rank);
    gg_cpu_shape shape = {0};
    for (int32_t axis = 0; axis < x->shape.rank; axis++)
        if (list ? !(axes >> axis & 1) : x->shape.size[axis] != 1)
            gg_cpu_append(call, &shape, 1, &x->shape.size[axis]);
    gg_cpu_emit_as(call, 0, x, shape);
}

static void unsqueeze_forward(gg_cpu_call *call) {
    const gg_cpu_array *x = gg_cpu_raw(call, 0), *list = gg_cpu_integers(call, "axes", 1);
    gg_cpu_require(call, list, "the axes are required");
    gg_cpu_shape shape = x->shape;
    gg_cpu_append(call, &shape, list->count, list->data); // for the rank: the sizes are set below
    gg_cpu_axes axes = gg_cpu_axis_set(call, list, shape.rank);
    gg_cpu_require(call, __builtin_popcount(axes) == list->count, "an axis is given twice");
    for (int32_t axis = 0, own = 0; axis < shape.rank; axis++)
        shape.size[axis] = axes >> axis & 1 ? 1 : x->shape.size[own++];
    gg_cpu_emit_as(call, 0, x, shape);
}

const gg_cpu_op gg_cpu_reshape_ops[] = {
    {"Reshape", 5, reshape_forward, .attributes = "allowzero", .any_type = true},
    {"Flatten", 1, flatten_forward, .attributes = "axis", .any_type = true},
    {"Squeeze", 1, squeeze_forward, .attributes = "axes", .any_type = true},
    {"Unsqueeze", 1, unsqueeze_forward, .attributes = "axes", .any_type = true},
    {0},
};
