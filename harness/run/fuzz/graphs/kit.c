// Nodes and constants for the steps of a graph.
#include "harness/run/fuzz/graphs/kit.h"

gg_fuzz_tensor *gg_step_unary(gg_fuzz *f, const char *op_type, gg_fuzz_tensor *x) {
    return gg_fuzz_emit(f, op_type, GG_FROM(x), GG_PLAIN);
}

gg_fuzz_tensor *gg_step_binary(gg_fuzz *f, const char *op_type, gg_fuzz_tensor *a,
                               gg_fuzz_tensor *b) {
    return gg_fuzz_emit(f, op_type, GG_FROM(a, b), GG_PLAIN);
}

gg_fuzz_tensor *gg_step_either_way(gg_fuzz *f, const char *op_type, gg_fuzz_tensor *a,
                                   gg_fuzz_tensor *b) {
    bool swaps = gg_pick_flag(f, gg_format(f->arena, "the operands of %s swapped", op_type));
    return gg_step_binary(f, op_type, swaps ? b : a, swaps ? a : b);
}

static gg_fuzz_tensor *constant(gg_fuzz *f, const char *name, gg_dtype type, gg_shape shape) {
    gg_fuzz_tensor *tensor = gg_fuzz_tensor_of(f, name, type, shape, NULL);
    tensor->is_constant = tensor->has_no_gradient = true;
    return tensor;
}

gg_fuzz_tensor *gg_step_scalar(gg_fuzz *f, double value) {
    return gg_fuzz_hold_floats(f, constant(f, "c", f->real, GG_SCALAR_SHAPE), &value);
}

gg_fuzz_tensor *gg_step_number(gg_fuzz *f, double value) {
    bool has_axis = gg_pick_rare_flag(f, "numbers of shape [1]", 3);
    return gg_fuzz_hold_floats(
        f, constant(f, "c", f->real, has_axis ? GG_SHAPE(1) : GG_SCALAR_SHAPE), &value);
}

gg_fuzz_tensor *gg_step_ints(gg_fuzz *f, gg_shape values) {
    return gg_fuzz_hold_ints(f, constant(f, "i", GG_INT64, GG_SHAPE(values.rank)), values.dim);
}

gg_fuzz_tensor *gg_step_weight(gg_fuzz *f, const char *name, gg_shape shape, const char *fill) {
    gg_fuzz_tensor *weight = gg_fuzz_tensor_of(f, name, f->real, shape, NULL);
    weight->fill = fill;
    weight->is_constant = !gg_pick_rare_flag(f, "weights as inputs", 3);
    return weight;
}

gg_fuzz_tensor *gg_step_matrix(gg_fuzz *f, gg_shape shape, int64_t depth) {
    return gg_step_weight(
        f, "w", shape, gg_format(f->arena, "{normal: [0, %.2g]}", 1 / sqrt((double)MAX(depth, 1))));
}

gg_fuzz_tensor *gg_step_channels(gg_fuzz *f, const char *name, const gg_fuzz_tensor *x, int axis) {
    const char *choice = gg_format(f->arena, "another shape of the %s", name);
    gg_shape shape = {.rank = MAX(x->shape.rank - axis, 0)};
    for (int i = 0; i < shape.rank; i++)
        shape.dim[i] = i ? 1 : x->shape.dim[axis];
    if (gg_pick_rare_flag(f, choice, 2))
        shape = gg_pick_broadcast(f, gg_format(f->arena, "shape of the %s", name), x->shape);
    return gg_step_weight(f, name, shape, NULL);
}

gg_fuzz_tensor *gg_step_reshape(gg_fuzz *f, gg_fuzz_tensor *x, gg_shape shape) {
    return gg_step_binary(f, "Reshape", x, gg_step_ints(f, shape));
}

gg_fuzz_tensor *gg_step_transpose(gg_fuzz *f, gg_fuzz_tensor *x, gg_shape order) {
    return gg_fuzz_emit(f, "Transpose", GG_FROM(x),
                        GG_WITH(GG_SOME_INTS("perm", order.dim, order.rank)));
}

gg_fuzz_tensor *gg_step_cast(gg_fuzz *f, gg_fuzz_tensor *x, gg_dtype type) {
    return gg_fuzz_emit(f, "Cast", GG_FROM(x), GG_WITH(GG_AN_INT("to", type)));
}

gg_fuzz_tensor *gg_step_slice(gg_fuzz *f, gg_fuzz_tensor *x, int axis, int64_t start, int64_t end,
                              int64_t step) {
    gg_fuzz_tensor *inputs[5] = {x};
    const int64_t values[] = {start, end, axis, step};
    for (int i = 0; i < GG_COUNT(values) - (step == 1); i++)
        inputs[i + 1] = gg_step_ints(f, GG_SHAPE(values[i]));
    return gg_fuzz_emit(f, "Slice", (gg_fuzz_tensors){inputs, GG_COUNT(inputs)}, GG_PLAIN);
}

gg_fuzz_tensor *gg_step_reduce(gg_fuzz *f, const char *op_type, gg_fuzz_tensor *x, gg_shape axes) {
    if (f->opset >= 18 || gg_equal(op_type, "ReduceSum"))
        return gg_step_binary(f, op_type, x, gg_step_ints(f, axes));
    return gg_fuzz_emit(f, op_type, GG_FROM(x), GG_WITH(GG_SOME_INTS("axes", axes.dim, axes.rank)));
}

gg_fuzz_tensor *gg_step_at_rank(gg_fuzz *f, gg_fuzz_tensor *x, int rank) {
    if (x->shape.rank == rank)
        return x;
    gg_shape shape = {.rank = rank};
    for (int back = 1; back <= rank; back++)
        shape.dim[rank - back] = back > x->shape.rank ? 1
                                 : back == rank
                                     ? gg_shape_span(&x->shape, 0, x->shape.rank - back + 1)
                                     : x->shape.dim[x->shape.rank - back];
    return gg_step_reshape(f, x, shape);
}

gg_fuzz_tensor *gg_step_activation(gg_fuzz *f, gg_fuzz_tensor *x) {
    const char *op_type =
        gg_pick(f, "activation", "none|Relu|Sigmoid|Tanh|LeakyRelu|HardSigmoid|Clip|Elu|Softplus");
    if (gg_equal(op_type, "Clip")) {
        gg_fuzz_tensor *low = gg_step_scalar(f, gg_pick_real(f, "lower limit", "0|-0.5"));
        gg_fuzz_tensor *high = gg_step_scalar(f, gg_pick_real(f, "upper limit", "6|0.75"));
        return gg_fuzz_emit(f, "Clip", GG_FROM(x, low, high), GG_PLAIN);
    }
    if (gg_equal(op_type, "none"))
        return x;
    bool has_alpha = gg_op_attribute(gg_op_named("", op_type), f->opset, "alpha") &&
                     gg_pick_flag(f, "another alpha");
    return gg_fuzz_emit(f, op_type, GG_FROM(x),
                        has_alpha ? GG_WITH(GG_A_FLOAT("alpha", 0.375)) : GG_PLAIN);
}

gg_fuzz_tensor *gg_step_operator(gg_fuzz *f, gg_fuzz_tensor *x, const char *choice,
                                 const char *op_types) {
    gg_strings all = gg_options_split(f->arena, op_types), known = {0};
    for (int i = 0; i < all.count; i++)
        if (gg_op_named("", all.items[i])->versions[0] <= f->opset)
            gg_strings_add(f->arena, &known, all.items[i]);
    int first = f->tensors.count;
    const char *op_type = gg_pick(f, choice, gg_strings_join(f->arena, &known, "|"));
    gg_fuzz_tensor *y = gg_fuzz_operator(f, gg_op_named("", op_type), x);
    for (int i = first; i < f->tensors.count; i++) {
        gg_fuzz_tensor *t = f->tensors.items[i];
        if (t->value && !t->is_result)
            t->is_constant = t->is_shaping || !gg_pick_rare_flag(f, "weights as inputs", 3);
    }
    return y;
}
