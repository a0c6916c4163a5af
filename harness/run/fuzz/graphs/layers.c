// Products, convolutions and attention, with the nodes around them that runtimes fuse in.
#include "harness/run/fuzz/graphs/kit.h"

static gg_fuzz_tensor *scaled(gg_fuzz *f, gg_fuzz_tensor *x, double factor) {
    if (gg_pick_flag(f, "a division for the scale"))
        return gg_step_binary(f, "Div", x, gg_step_number(f, 1 / factor));
    return gg_step_either_way(f, "Mul", x, gg_step_number(f, factor));
}

static gg_fuzz_tensor *product(gg_fuzz *f, gg_fuzz_tensor *a, gg_fuzz_tensor *b) {
    gg_fuzz_spend(f, (double)gg_shape_count(&a->shape) * (double)gg_last_size(b));
    return gg_step_binary(f, "MatMul", a, b);
}

static gg_fuzz_tensor *batch_norm(gg_fuzz *f, gg_fuzz_tensor *x) {
    static const char *const names[] = {"scale", "shift", "mean", "variance"};
    gg_fuzz_tensor *inputs[5] = {x};
    for (int i = 0; i < GG_COUNT(names); i++) {
        inputs[i + 1] = gg_step_weight(f, names[i], GG_SHAPE(x->shape.dim[1]),
                                       i == 3 ? "{uniform: [0.25, 2]}" : NULL);
        inputs[i + 1]->has_no_gradient = i >= 2;
    }
    double epsilon = gg_pick_real(f, "epsilon", "1e-05|0.1");
    return gg_fuzz_emit(f, "BatchNormalization", (gg_fuzz_tensors){inputs, GG_COUNT(inputs)},
                        GG_WITH(GG_A_FLOAT("epsilon", epsilon)));
}

// What can be folded into the weights and the bias of the node before.
static gg_fuzz_tensor *epilogue(gg_fuzz *f, gg_fuzz_tensor *y, int channel_axis) {
    for (int i = 0; i < 2; i++) {
        const char *op_type = gg_pick(f, i ? "then" : "followed by",
                                      y->shape.rank > 1 ? "nothing|Add|Mul|Sub|BatchNormalization"
                                                        : "nothing|Add|Mul|Sub");
        if (gg_equal(op_type, "BatchNormalization"))
            y = batch_norm(f, y);
        else if (!gg_equal(op_type, "nothing"))
            y = gg_step_either_way(
                f, op_type, y,
                gg_step_channels(f, op_type[0] == 'M' ? "scale" : "bias", y, channel_axis));
    }
    return gg_step_activation(f, y);
}

static gg_fuzz_tensor *linear(gg_fuzz *f, gg_fuzz_tensor *x) {
    int64_t columns = gg_pick_count(f, "columns");
    const char *scale = gg_pick(f, "a scale", "none|before|after");
    if (x->shape.rank > 1 && gg_pick_rare_flag(f, "a transposed input", 2)) {
        gg_shape order = {.rank = x->shape.rank};
        int other = gg_pick_flag(f, "the batch transposed") ? 0 : order.rank - 2;
        for (int i = 0; i < order.rank; i++)
            order.dim[i] = i == other ? order.rank - 1 : i == order.rank - 1 ? other : i;
        x = gg_step_transpose(f, x, order);
    }
    x = gg_equal(scale, "before") ? scaled(f, x, 0.5) : x;
    int64_t depth = gg_last_size(x);
    bool flips = gg_pick_flag(f, "transposed weights");
    gg_fuzz_tensor *w = gg_step_matrix(
                       f, flips ? GG_SHAPE(columns, depth) : GG_SHAPE(depth, columns), depth),
                   *y;
    if (x->shape.rank == 2 && gg_pick_flag(f, "Gemm")) {
        gg_fuzz_tensor *c =
            gg_pick_flag(f, "C") ? gg_step_weight(f, "bias", GG_SHAPE(columns), NULL) : NULL;
        double factor = gg_pick_real(f, "alpha and beta", "1|0.5");
        gg_fuzz_spend(f, (double)gg_shape_count(&x->shape) * (double)columns);
        y = gg_fuzz_emit(f, "Gemm", GG_FROM(x, w, c),
                         GG_WITH(GG_AN_INT("transB", flips), GG_A_FLOAT("alpha", factor),
                                 GG_A_FLOAT("beta", factor)));
    } else {
        y = product(f, x, flips ? gg_step_unary(f, "Transpose", w) : w);
    }
    y = gg_equal(scale, "after") ? scaled(f, y, 0.5) : y;
    return epilogue(f, y, MAX(y->shape.rank - 1, 0));
}

// Only zeros around the image can become the padding of the next node, and not for a maximum.
static gg_fuzz_tensor *padded(gg_fuzz *f, gg_fuzz_tensor *x) {
    const char *kind =
        gg_pick(f, "Pad", "none|zeros|on one side|another value|edge|of the channels");
    if (gg_equal(kind, "none"))
        return x;
    int64_t before = !gg_equal(kind, "on one side"), channels = gg_equal(kind, "of the channels");
    gg_fuzz_tensor *pads = gg_step_ints(f, GG_SHAPE(0, 0, before, before, 0, channels, 1, 1));
    gg_fuzz_tensor *value = gg_equal(kind, "another value") ? gg_step_scalar(f, -1.5) : NULL;
    return gg_fuzz_emit(f, "Pad", GG_FROM(x, pads, value),
                        gg_equal(kind, "edge") ? GG_WITH(GG_A_TEXT("mode", "edge")) : GG_PLAIN);
}

typedef struct {
    int64_t kernel[2], pads[4], strides[2];
} window;

static window pick_window(gg_fuzz *f, const gg_fuzz_tensor *x) {
    int64_t size = gg_pick_int(f, "kernel", "1|3|2"), stride = gg_pick_int(f, "stride", "1|2");
    int64_t pad = size > 1 && gg_pick_flag(f, "padding");
    window w = {.strides = {stride, stride}};
    for (int i = 0; i < 2; i++) {
        w.kernel[i] = MIN(size, x->shape.dim[2 + i] + 2 * pad);
        w.pads[i] = w.pads[i + 2] = pad;
    }
    return w;
}

static gg_fuzz_tensor *convolution(gg_fuzz *f, gg_fuzz_tensor *x) {
    x = gg_step_at_rank(f, x, 4);
    const char *before = gg_pick(f, "before it", "nothing|Mul|Add|Transpose");
    if (gg_equal(before, "Transpose"))
        x = gg_step_transpose(f, x, GG_SHAPE(0, 3, 1, 2));
    else if (!gg_equal(before, "nothing"))
        x = gg_step_binary(f, before, x,
                           gg_step_weight(f, "c", GG_SHAPE(x->shape.dim[1], 1, 1), NULL));
    x = padded(f, x);
    window w = pick_window(f, x);
    const char *kind = gg_pick(f, "kind", "dense|depthwise|transposed");
    bool is_transposed = gg_equal(kind, "transposed");
    int64_t channels = x->shape.dim[1], groups = gg_equal(kind, "depthwise") ? channels : 1;
    int64_t filters = gg_equal(kind, "depthwise") ? channels : gg_pick_count(f, "filters");
    int64_t depth = channels / MAX(groups, 1) * w.kernel[0] * w.kernel[1];
    gg_shape shape = is_transposed
                         ? GG_SHAPE(channels, filters, w.kernel[0], w.kernel[1])
                         : GG_SHAPE(filters, channels / MAX(groups, 1), w.kernel[0], w.kernel[1]);
    gg_fuzz_tensor *weights = gg_step_matrix(f, shape, depth);
    gg_fuzz_tensor *bias =
        gg_pick_flag(f, "a bias") ? gg_step_weight(f, "bias", GG_SHAPE(filters), NULL) : NULL;
    gg_fuzz_spend(f, (double)gg_shape_count(&x->shape) * (double)(filters * depth) /
                         (double)MAX(channels, 1));
    gg_fuzz_tensor *y =
        gg_fuzz_emit(f, is_transposed ? "ConvTranspose" : "Conv", GG_FROM(x, weights, bias),
                     GG_WITH(GG_AN_INT("group", groups), GG_SOME_INTS("strides", w.strides, 2),
                             is_transposed ? (gg_attribute){0} : GG_SOME_INTS("pads", w.pads, 4)));
    return epilogue(f, y, 1);
}

static gg_fuzz_tensor *pooling(gg_fuzz *f, gg_fuzz_tensor *x) {
    x = padded(f, gg_step_activation(f, gg_step_at_rank(f, x, 4)));
    const char *op_type = gg_pick(f, "pool", "MaxPool|AveragePool|GlobalAveragePool|ReduceMean");
    if (gg_equal(op_type, "ReduceMean"))
        return gg_step_reduce(f, op_type, x,
                              gg_pick_flag(f, "over the channels too") ? GG_SHAPE(1, 3)
                                                                       : GG_SHAPE(2, 3));
    if (gg_equal(op_type, "GlobalAveragePool"))
        return gg_step_unary(f, op_type, x);
    window w = pick_window(f, x);
    bool counts = op_type[0] == 'A' && gg_pick_flag(f, "count_include_pad");
    return gg_fuzz_emit(f, op_type, GG_FROM(x),
                        GG_WITH(GG_SOME_INTS("kernel_shape", w.kernel, 2),
                                GG_SOME_INTS("strides", w.strides, 2),
                                GG_SOME_INTS("pads", w.pads, 4),
                                counts ? GG_AN_INT("count_include_pad", 1) : (gg_attribute){0}));
}

static gg_fuzz_tensor *project(gg_fuzz *f, gg_fuzz_tensor *x, int64_t width) {
    gg_fuzz_tensor *y =
        product(f, x, gg_step_matrix(f, GG_SHAPE(gg_last_size(x), width), gg_last_size(x)));
    return gg_pick_flag(f, "biases")
               ? gg_step_either_way(f, "Add", y, gg_step_weight(f, "bias", GG_SHAPE(width), NULL))
               : y;
}

static gg_fuzz_tensor *masked(gg_fuzz *f, gg_fuzz_tensor *scores) {
    const char *kind = gg_pick(f, "mask", "none|a bias|a band|from ones and zeros|by Where");
    const int64_t *dim = scores->shape.dim;
    if (gg_equal(kind, "none"))
        return scores;
    if (gg_equal(kind, "a bias"))
        return gg_step_either_way(
            f, "Add", scores,
            gg_step_weight(f, "bias", gg_pick_broadcast(f, "shape of the bias", scores->shape),
                           NULL));
    gg_fuzz_tensor *mask =
        gg_fuzz_tensor_of(f, "mask", f->real, GG_SHAPE(1, 1, dim[2], dim[3]), NULL);
    mask->fill = "band";
    mask->has_no_gradient = true;
    mask->is_constant = gg_pick_flag(f, "a constant mask");
    if (gg_equal(kind, "by Where")) {
        mask->type = GG_BOOL;
        gg_fuzz_tensor *hidden =
            gg_step_number(f, gg_pick_real(f, "hidden score", "-10000|-inf|-3"));
        return gg_fuzz_emit(f, "Where", GG_FROM(mask, scores, hidden), GG_PLAIN);
    }
    if (!gg_equal(kind, "a band")) {
        mask->shape = GG_SHAPE(dim[0], 1, 1, dim[3]);
        mask->fill = "mask";
        mask = gg_step_binary(f, "Sub", gg_step_number(f, 1), mask);
        mask = gg_step_binary(f, "Mul", mask,
                              gg_step_number(f, gg_pick_real(f, "hidden score", "-10000|-3")));
    }
    return gg_step_either_way(f, "Add", scores, mask);
}

static gg_fuzz_tensor *attention(gg_fuzz *f, gg_fuzz_tensor *x) {
    x = gg_step_at_rank(f, x, 3);
    int64_t heads = gg_pick_int(f, "heads", "1|2|3"), size = gg_pick_head_size(f, "head size");
    const char *miss = gg_pick(f, "near miss",
                               "none|another scale|Softmax over the queries|keys and values "
                               "swapped|scaled after the mask");
    const char *scale = gg_pick(f, "scaled", "scores|queries|queries and keys");
    double factor = (gg_equal(miss, "another scale") ? 0.7 : 1) / sqrt((double)size);
    gg_fuzz_tensor *part[3];
    for (int i = 0; i < 3; i++)
        part[i] = gg_step_reshape(f, project(f, x, heads * size), GG_SHAPE(0, 0, heads, size));
    bool swaps = gg_equal(miss, "keys and values swapped");
    gg_fuzz_tensor *q = gg_step_transpose(f, part[0], GG_SHAPE(0, 2, 1, 3));
    gg_fuzz_tensor *k = gg_step_transpose(f, part[1 + swaps], GG_SHAPE(0, 2, 3, 1));
    gg_fuzz_tensor *v = gg_step_transpose(f, part[2 - swaps], GG_SHAPE(0, 2, 1, 3));
    if (!gg_equal(scale, "scores"))
        q = scaled(f, q, gg_equal(scale, "queries") ? factor : sqrt(factor));
    if (gg_equal(scale, "queries and keys"))
        k = scaled(f, k, sqrt(factor));
    gg_fuzz_tensor *scores = product(f, q, k);
    bool is_late = gg_equal(miss, "scaled after the mask");
    scores = is_late ? masked(f, scores) : scores;
    scores = gg_equal(scale, "scores") ? scaled(f, scores, factor) : scores;
    scores = is_late ? scores : masked(f, scores);
    int64_t axis = gg_equal(miss, "Softmax over the queries") ? 2 : gg_spell_axis(f, 3, 4);
    gg_fuzz_tensor *y = product(
        f, gg_fuzz_emit(f, "Softmax", GG_FROM(scores), GG_WITH(GG_AN_INT("axis", axis))), v);
    y = gg_step_reshape(f, gg_step_transpose(f, y, GG_SHAPE(0, 2, 1, 3)),
                        GG_SHAPE(0, 0, heads * size));
    return gg_pick_flag(f, "an output projection") ? project(f, y, gg_last_size(x)) : y;
}

static gg_fuzz_tensor *gated_unit(gg_fuzz *f, gg_fuzz_tensor *x) {
    int64_t width = gg_pick_count(f, "columns");
    gg_fuzz_tensor *gate = project(f, x, width), *up = project(f, x, width);
    gg_fuzz_tensor *sigmoid =
        gg_step_unary(f, "Sigmoid", gg_pick_flag(f, "the sigmoid of the other half") ? up : gate);
    return gg_step_either_way(f, "Mul", gg_step_binary(f, "Mul", gate, sigmoid), up);
}

const gg_graph_step gg_layer_steps[] = {
    {"a linear layer", linear},       {"a convolution", convolution}, {"a pool", pooling},
    {"attention by hand", attention}, {"a gated unit", gated_unit},   {NULL},
};
