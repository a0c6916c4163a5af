// What optimisers fold, cancel or move, and what only looks as if they could.
#include "harness/run/fuzz/graphs/kit.h"

static gg_fuzz_tensor *elementwise(gg_fuzz *f, gg_fuzz_tensor *x) {
    return gg_step_operator(
        f, x, "function",
        "Relu|Neg|Abs|Sigmoid|Tanh|Erf|Exp|Sin|Cos|Softplus|Softsign|Elu|Selu|LeakyRelu|"
        "HardSigmoid|HardSwish|Gelu|Mish|Clip|PRelu|Floor|Sign|Add|Sub|Mul|Max|Min|Sum|Mean");
}

static gg_fuzz_tensor *along_axes(gg_fuzz *f, gg_fuzz_tensor *x) {
    return gg_step_operator(
        f, x, "operator",
        "Softmax|LogSoftmax|ReduceSum|ReduceMean|ReduceMax|ReduceMin|ReduceL2|"
        "ReduceSumSquare|ReduceLogSumExp|CumSum|LayerNormalization|RMSNormalization");
}

static gg_fuzz_tensor *movement(gg_fuzz *f, gg_fuzz_tensor *x) {
    return gg_step_operator(f, x, "movement",
                            "Transpose|Reshape|Flatten|Unsqueeze|Slice|Pad|Tile|Gather|Concat");
}

// The constant may be of a higher rank or wider than x, and then changes the result's shape.
static gg_fuzz_tensor *neutral_element(gg_fuzz *f, gg_fuzz_tensor *x) {
    enum { SCALAR, ONE_ELEMENT, HIGHER_RANK, WHOLE, WIDER };
    const char *op_type = gg_pick(f, "operation", "Add|Sub|Mul|Div|Pow");
    bool is_sum = gg_equal(op_type, "Add") || gg_equal(op_type, "Sub");
    const char *value = gg_pick(f, "constant",
                                is_sum                     ? "0|0.001|1"
                                : gg_equal(op_type, "Pow") ? "1|2|3|0"
                                                           : "1|-1|1.01|2");
    int form = gg_pick_index(f, "its shape", "a scalar|one element|a higher rank|whole|wider");
    gg_shape shape = form == WHOLE ? x->shape : form == ONE_ELEMENT ? GG_SHAPE(1) : GG_SCALAR_SHAPE;
    for (int axis = 0; (form == HIGHER_RANK || form == WIDER) && axis <= x->shape.rank; axis++)
        shape.dim[shape.rank++] = form == WIDER && !axis ? 2 : 1;
    gg_fuzz_tensor *c = gg_fuzz_tensor_of(f, "c", f->real, shape, NULL);
    c->fill = value;
    c->is_constant = c->has_no_gradient = true;
    bool leads = !gg_equal(op_type, "Div") && !gg_equal(op_type, "Pow") &&
                 gg_pick_flag(f, "the constant first");
    return gg_step_binary(f, op_type, leads ? c : x, leads ? x : c);
}

static gg_fuzz_tensor *chain_of_constants(gg_fuzz *f, gg_fuzz_tensor *x) {
    for (int i = 1; i <= 2; i++) {
        const char *op_type =
            gg_pick(f, i == 1 ? "first operation" : "second operation", "Mul|Add|Sub|Div");
        gg_shape shape =
            gg_pick_broadcast(f, i == 1 ? "first constant" : "second constant", x->shape);
        gg_fuzz_tensor *c = gg_step_weight(f, "c", shape, "{uniform: [0.5, 2]}");
        if (gg_pick_rare_flag(f, "a computed constant", 3))
            c = gg_step_unary(f, i == 1 ? "Sqrt" : "Reciprocal", c);
        bool leads = !gg_equal(op_type, "Div") &&
                     gg_pick_flag(f, i == 1 ? "the first constant on the left"
                                            : "the second constant on the left");
        x = gg_step_binary(f, op_type, leads ? c : x, leads ? x : c);
    }
    return x;
}

static gg_fuzz_tensor *with_itself(gg_fuzz *f, gg_fuzz_tensor *x) {
    const char *op_type = gg_pick(f, "operation", "Mul|Add|Max|Concat|MatMul");
    if (gg_equal(op_type, "Concat"))
        return gg_fuzz_emit(f, op_type, GG_FROM(x, x),
                            GG_WITH(GG_AN_INT("axis", gg_pick_axis(f, "axis", x->shape.rank))));
    if (!gg_equal(op_type, "MatMul"))
        return gg_step_binary(f, op_type, x, x);
    x = gg_step_at_rank(f, x, gg_pick_flag(f, "a stack") ? 3 : 2);
    gg_fuzz_tensor *flipped =
        gg_step_transpose(f, x, x->shape.rank == 3 ? GG_SHAPE(0, 2, 1) : GG_SHAPE(1, 0));
    gg_fuzz_spend(f, (double)gg_shape_count(&x->shape) *
                         (double)MAX(gg_last_size(x), gg_last_size(flipped)));
    return gg_step_either_way(f, "MatMul", x, flipped);
}

static gg_fuzz_tensor *inverses(gg_fuzz *f, gg_fuzz_tensor *x) {
    static const char *const pairs[][2] = {
        {"Neg", "Neg"}, {"Relu", "Relu"},      {"Neg", "Relu"},
        {"Neg", "Abs"}, {"Abs", "Neg"},        {"Sigmoid", "Log"},
        {"Exp", "Log"}, {"Exp", "Reciprocal"}, {"Identity", "Dropout"}};
    int pair = gg_pick_index(f, "pair",
                             "Neg, Neg|Relu, Relu|Neg, Relu|Neg, Abs|Abs, Neg|Sigmoid, Log|Exp, "
                             "Log|Exp, Reciprocal|Identity, Dropout");
    return gg_step_unary(f, pairs[pair][1], gg_step_unary(f, pairs[pair][0], x));
}

// Only the way through a wider type changes nothing.
static gg_fuzz_tensor *casts(gg_fuzz *f, gg_fuzz_tensor *x) {
    gg_dtype type = gg_dtype_parse(gg_pick(f, "through", "float32|float64|float16|int32|bool"));
    if (type == GG_INT32) // what an integer cannot hold has no defined result
        x = gg_step_unary(f, "Tanh", x);
    gg_fuzz_tensor *y = gg_step_cast(
        f, type == GG_INT32 ? gg_step_binary(f, "Mul", x, gg_step_number(f, 2.5)) : x, type);
    if (type != GG_BOOL && gg_pick_flag(f, "a node between the casts"))
        y = gg_step_unary(f, "Neg", y);
    return gg_step_cast(f, y, f->real);
}

static gg_shape any_order(gg_fuzz *f, const char *name, int rank) {
    gg_shape order = {.rank = rank};
    for (int i = 0; i < rank; i++) {
        int64_t other = gg_fuzz_random(f, name, i, 0, i);
        order.dim[i] = order.dim[other];
        order.dim[other] = i;
    }
    return order;
}

// Optimisers push a transpose through the node after it, in the hope that it cancels.
static gg_fuzz_tensor *transposes(gg_fuzz *f, gg_fuzz_tensor *x) {
    int rank = x->shape.rank;
    gg_shape order = any_order(f, "order", rank), back = order;
    for (int i = 0; i < rank; i++)
        back.dim[order.dim[i]] = i;
    gg_fuzz_tensor *y = gg_step_transpose(f, x, order);
    gg_fuzz_tensor *(*const between[])(gg_fuzz *, gg_fuzz_tensor *) = {NULL, elementwise,
                                                                       along_axes, movement};
    int kind =
        gg_pick_index(f, "between them", "nothing|a function|an operator along axes|a movement");
    y = kind ? between[kind](f, y) : y;
    bool cancels = y->shape.rank == rank && !gg_pick_flag(f, "transposes that do not cancel");
    return y->shape.rank ? gg_step_transpose(
                               f, y, cancels ? back : any_order(f, "other order", y->shape.rank))
                         : y;
}

static gg_fuzz_tensor *reshapes(gg_fuzz *f, gg_fuzz_tensor *x) {
    gg_fuzz_tensor *y = gg_step_reshape(f, x,
                                        gg_pick_flag(f, "a size of 0, which is kept")
                                            ? GG_SHAPE(0, -1)
                                            : GG_SHAPE(-1, gg_last_size(x)));
    y = gg_step_activation(f, y);
    const char *how =
        gg_pick(f, "the way back", "a constant|Shape|computed from Shape|another shape");
    if (gg_equal(how, "a constant") || gg_equal(how, "another shape"))
        return gg_step_reshape(f, y, gg_equal(how, "a constant") ? x->shape : GG_SHAPE(0, 1, -1));
    gg_fuzz_tensor *shape = gg_step_unary(f, "Shape", x);
    if (!gg_equal(how, "Shape")) {
        gg_fuzz_tensor *last = gg_step_binary(f, "Gather", shape, gg_step_ints(f, GG_SHAPE(-1)));
        gg_fuzz_tensor *rest = gg_step_ints(f, GG_SHAPE(-1));
        shape = gg_fuzz_emit(f, "Concat", GG_FROM(last, rest), GG_WITH(GG_AN_INT("axis", 0)));
    }
    return gg_step_binary(f, "Reshape", y, shape);
}

static gg_fuzz_tensor *pieces(gg_fuzz *f, gg_fuzz_tensor *x) {
    int axis = gg_pick_axis(f, "axis", x->shape.rank);
    int64_t size = x->shape.dim[axis], cut = gg_pick_within(f, "first piece", 1, MAX(size - 1, 1));
    const char *how = gg_pick(f, "cut", "Split|Slice|overlapping slices|every other|reversed");
    gg_fuzz_tensor *parts[2];
    if (gg_equal(how, "Split")) {
        gg_node split = {.domain = "", .op_type = "Split", .opset = f->opset};
        GG_PUSH(f->arena, split.attributes, split.attribute_count,
                gg_attribute_copy(f->arena, &GG_AN_INT("axis", axis)));
        gg_fuzz_tensors outputs =
            gg_fuzz_add(f, split, GG_FROM(x, gg_step_ints(f, GG_SHAPE(cut, size - cut))), 2);
        parts[0] = outputs.items[0];
        parts[1] = outputs.items[1];
    } else if (gg_equal(how, "reversed")) {
        parts[0] = gg_step_slice(f, x, axis, cut - 1, INT64_MIN, -1);
        parts[1] = gg_step_slice(f, x, axis, cut, INT64_MAX, 1);
    } else {
        int64_t step = gg_equal(how, "every other") ? 2 : 1;
        parts[0] = gg_step_slice(f, x, axis, 0, step > 1 ? INT64_MAX : cut, step);
        parts[1] = gg_step_slice(f, x, axis, step > 1 ? 1 : cut - !gg_equal(how, "Slice"),
                                 INT64_MAX, step);
    }
    parts[0] = gg_step_activation(f, parts[0]);
    bool swaps = gg_pick_flag(f, "joined the other way round");
    return gg_fuzz_emit(f, "Concat", GG_FROM(parts[swaps], parts[!swaps]),
                        GG_WITH(GG_AN_INT("axis", gg_spell_axis(f, axis, x->shape.rank))));
}

// Two nodes that are equal but for an attribute or a constant must not become one.
static gg_fuzz_tensor *twins(gg_fuzz *f, gg_fuzz_tensor *x) {
    const char *op_type = gg_pick(f, "twin", "LeakyRelu|Softmax|Sub|Mul");
    bool differ = gg_pick_flag(f, "twins that differ");
    gg_fuzz_tensor *twin[2];
    for (int i = 0; i < 2; i++) {
        bool other = i && differ;
        if (gg_equal(op_type, "LeakyRelu") || gg_equal(op_type, "Softmax")) {
            gg_attribute attribute = op_type[0] == 'L' ? GG_A_FLOAT("alpha", other ? 0.25 : 0.5)
                                                       : GG_AN_INT("axis", other ? 0 : -1);
            twin[i] = gg_fuzz_emit(f, op_type, GG_FROM(x), GG_WITH(attribute));
            continue;
        }
        gg_fuzz_tensor *c = gg_step_number(f, other && op_type[0] == 'M' ? 1.5 : 2);
        twin[i] = gg_step_binary(f, op_type, other ? c : x, other ? x : c);
    }
    return gg_step_binary(f, "Mul", twin[0], twin[1]);
}

// The limits of two such nodes may be merged, unless they exclude each other.
static gg_fuzz_tensor *limits(gg_fuzz *f, gg_fuzz_tensor *x) {
    for (int i = 0; i < 2; i++) {
        const char *op_type = gg_pick(f, i ? "second limit" : "first limit", "Relu|Clip|Max|Min");
        double at = gg_pick_real(f, i ? "where the second is" : "where the first is", "0|-1|0.5");
        gg_fuzz_tensor *low = gg_equal(op_type, "Relu") ? NULL : gg_step_scalar(f, at);
        gg_fuzz_tensor *high = gg_equal(op_type, "Clip") ? gg_step_scalar(f, at + 0.75) : NULL;
        x = gg_fuzz_emit(f, op_type, GG_FROM(x, low, high), GG_PLAIN);
    }
    return x;
}

static gg_fuzz_tensor *selection(gg_fuzz *f, gg_fuzz_tensor *x) {
    gg_fuzz_tensor *condition;
    if (gg_pick_flag(f, "a given condition")) {
        condition = gg_fuzz_tensor_of(f, "mask", GG_BOOL,
                                      gg_pick_broadcast(f, "shape of the condition", x->shape),
                                      &gg_any_values);
        condition->is_constant = gg_pick_flag(f, "a constant condition");
    } else {
        const char *comparison =
            gg_pick(f, "comparison", "Greater|Less|GreaterOrEqual|LessOrEqual");
        condition = gg_step_binary(f, comparison, x, gg_step_number(f, 0));
    }
    for (int64_t nots = gg_pick_int(f, "Nots", "0|1|2"); nots > 0; nots--)
        condition = gg_step_unary(f, "Not", condition);
    gg_fuzz_tensor *other = gg_step_number(f, gg_pick_real(f, "otherwise", "0|-2"));
    if (gg_pick_flag(f, "a slope otherwise"))
        other = gg_step_binary(f, "Mul", x, other);
    bool swaps = gg_pick_flag(f, "the branches swapped");
    return gg_fuzz_emit(f, "Where", GG_FROM(condition, swaps ? other : x, swaps ? x : other),
                        GG_PLAIN);
}

static gg_fuzz_tensor *quantised(gg_fuzz *f, gg_fuzz_tensor *x, const char *which) {
    gg_fuzz_tensor *scale = gg_step_scalar(
        f, gg_pick_real(f, gg_format(f->arena, "%s scale", which), "0.0625|0.03|0.005"));
    gg_fuzz_tensor *zero = gg_fuzz_tensor_of(
        f, "zero", gg_pick_flag(f, "int8 codes") ? GG_INT8 : GG_UINT8, GG_SCALAR_SHAPE, NULL);
    zero->fill = gg_pick(f, gg_format(f->arena, "%s zero point", which), "0|100|7");
    zero->is_constant = true;
    gg_fuzz_tensor *codes = gg_fuzz_emit(f, "QuantizeLinear", GG_FROM(x, scale, zero), GG_PLAIN);
    return gg_fuzz_emit(f, "DequantizeLinear", GG_FROM(codes, scale, zero), GG_PLAIN);
}

// Runtimes turn a node between two such pairs into one on integers.
static gg_fuzz_tensor *quantisation(gg_fuzz *f, gg_fuzz_tensor *x) {
    if (f->real != GG_FLOAT32)
        return x;
    const char *op_type = gg_pick(f, "between the pairs", "nothing|Relu|Sigmoid|Add|Mul|Transpose");
    gg_fuzz_tensor *y = quantised(f, x, "first");
    if (gg_equal(op_type, "Add") || gg_equal(op_type, "Mul"))
        y = gg_step_binary(f, op_type, y,
                           quantised(f, gg_step_weight(f, "w", x->shape, NULL), "other"));
    else if (!gg_equal(op_type, "nothing"))
        y = gg_step_unary(f, op_type, y);
    return quantised(f, y, "second");
}

const gg_graph_step gg_rewrite_steps[] = {
    {"a function", elementwise},
    {"an operator along axes", along_axes},
    {"a movement", movement},
    {"a neutral element", neutral_element},
    {"a chain of constants", chain_of_constants},
    {"a tensor with itself", with_itself},
    {"two functions in a row", inverses},
    {"two casts", casts},
    {"two transposes", transposes},
    {"two reshapes", reshapes},
    {"pieces that are joined again", pieces},
    {"twin nodes", twins},
    {"two limits", limits},
    {"a selection", selection},
    {"quantised pairs", quantisation},
    {NULL},
};
