// Norms and activations written out, as exporters do, and near misses that are something else.
#include "harness/run/fuzz/graphs/kit.h"

static gg_fuzz_tensor *times(gg_fuzz *f, gg_fuzz_tensor *x, double factor) {
    return gg_step_either_way(f, "Mul", x, gg_step_number(f, factor));
}

static gg_fuzz_tensor *plus(gg_fuzz *f, gg_fuzz_tensor *x, double term) {
    return gg_step_either_way(f, "Add", x, gg_step_number(f, term));
}

static gg_fuzz_tensor *power(gg_fuzz *f, gg_fuzz_tensor *x, int exponent) {
    if (!gg_pick_flag(f, "Mul for Pow"))
        return gg_step_binary(f, "Pow", x, gg_step_number(f, exponent));
    gg_fuzz_tensor *y = x;
    while (--exponent)
        y = gg_step_binary(f, "Mul", y, x);
    return y;
}

static gg_fuzz_tensor *over_root(gg_fuzz *f, gg_fuzz_tensor *x, gg_fuzz_tensor *square,
                                 bool adds_last) {
    double epsilon = gg_pick_real(f, "epsilon", "0.001|0.25|1e-05");
    gg_fuzz_tensor *root = gg_step_unary(f, "Sqrt", adds_last ? square : plus(f, square, epsilon));
    root = adds_last ? plus(f, root, epsilon) : root;
    const char *how = gg_pick(f, "division", "Div|Reciprocal|1 over it");
    if (gg_equal(how, "Div"))
        return gg_step_binary(f, "Div", x, root);
    root = gg_equal(how, "Reciprocal") ? gg_step_unary(f, how, root)
                                       : gg_step_binary(f, "Div", gg_step_number(f, 1), root);
    return gg_step_either_way(f, "Mul", x, root);
}

static gg_fuzz_tensor *norm(gg_fuzz *f, gg_fuzz_tensor *x, bool centres) {
    const char *miss = gg_pick(f, "near miss",
                               centres ? "none|epsilon outside the root|a fourth power|a sum|the "
                                         "mean over another axis|x for its deviation"
                                       : "none|epsilon outside the root|a fourth power|a sum");
    int rank = x->shape.rank, axis = gg_pick_axis(f, "axis", rank);
    gg_shape axes = GG_SHAPE(gg_spell_axis(f, axis, rank));
    if (axis + 1 < rank && gg_pick_flag(f, "two axes"))
        axes = GG_SHAPE(axes.dim[0], gg_spell_axis(f, rank - 1, rank));
    if (gg_pick_flag(f, "a skip connection"))
        x = gg_step_either_way(
            f, "Add", x,
            gg_fuzz_tensor_of(f, "skip", f->real,
                              gg_pick_broadcast(f, "shape of the skip", x->shape), NULL));
    gg_dtype type = f->real;
    if (gg_dtype_bytes(type) == 2 && gg_pick_flag(f, "in float32"))
        x = gg_step_cast(f, x, f->real = GG_FLOAT32);
    gg_fuzz_tensor *centred = x;
    if (centres)
        centred = gg_step_binary(f, "Sub", x,
                                 gg_step_reduce(f, "ReduceMean", x,
                                                gg_equal(miss, "the mean over another axis")
                                                    ? GG_SHAPE(axis ? 0 : -1)
                                                    : axes));
    gg_fuzz_tensor *square =
        gg_step_reduce(f, gg_equal(miss, "a sum") ? "ReduceSum" : "ReduceMean",
                       power(f, centred, gg_equal(miss, "a fourth power") ? 4 : 2), axes);
    gg_fuzz_tensor *y = over_root(f, gg_equal(miss, "x for its deviation") ? x : centred, square,
                                  gg_equal(miss, "epsilon outside the root"));
    y = f->real == type ? y : gg_step_cast(f, y, f->real = type);
    if (gg_pick_flag(f, "no scale"))
        return y;
    y = gg_step_either_way(f, "Mul", y, gg_step_channels(f, "scale", y, rank - 1));
    return centres ? gg_step_either_way(f, "Add", y, gg_step_channels(f, "bias", y, rank - 1)) : y;
}

static gg_fuzz_tensor *layer_norm(gg_fuzz *f, gg_fuzz_tensor *x) {
    return norm(f, x, true);
}

static gg_fuzz_tensor *rms_norm(gg_fuzz *f, gg_fuzz_tensor *x) {
    return norm(f, x, false);
}

// Each constant of the formula in turn may be a tenth too large.
static double constant(gg_fuzz *f, const char *name, double value) {
    const char *miss = gg_pick(
        f, "near miss", "none|the inner constant|the outer constant|the offset|another tensor");
    return gg_equal(miss, name) ? 1.1 * value : value;
}

static gg_fuzz_tensor *gate_of(gg_fuzz *f, gg_fuzz_tensor *x, const char *kind) {
    if (gg_equal(kind, "Swish") || gg_equal(kind, "quick Gelu")) {
        double factor = constant(f, "the inner constant", gg_equal(kind, "Swish") ? 1 : 1.702);
        return gg_step_unary(f, "Sigmoid", factor == 1 ? x : times(f, x, factor));
    }
    if (gg_equal(kind, "Mish"))
        return gg_step_unary(f, "Tanh", gg_step_unary(f, "Softplus", x));
    if (gg_equal(kind, "HardSwish")) {
        gg_fuzz_tensor *shifted = plus(f, x, constant(f, "the offset", 3)),
                       *low = gg_step_scalar(f, 0);
        gg_fuzz_tensor *high = gg_step_scalar(f, constant(f, "the inner constant", 6));
        gg_fuzz_tensor *clipped = gg_fuzz_emit(f, "Clip", GG_FROM(shifted, low, high), GG_PLAIN);
        return gg_step_binary(f, "Div", clipped,
                              gg_step_number(f, constant(f, "the outer constant", 6)));
    }
    gg_fuzz_tensor *odd;
    if (gg_equal(kind, "Gelu")) {
        odd = gg_step_unary(
            f, "Erf",
            gg_step_binary(f, "Div", x,
                           gg_step_number(f, constant(f, "the inner constant", M_SQRT2))));
    } else {
        gg_fuzz_tensor *cube = power(f, x, 3);
        cube = times(f, cube, constant(f, "the inner constant", 0.044715));
        odd = gg_step_unary(f, "Tanh",
                            times(f, gg_step_either_way(f, "Add", x, cube), sqrt(2 / M_PI)));
    }
    return plus(f, odd, constant(f, "the offset", 1));
}

// x times a gate of x.
static gg_fuzz_tensor *activation(gg_fuzz *f, gg_fuzz_tensor *x) {
    const char *kind = gg_pick(f, "formula", "Swish|Gelu|Gelu by Tanh|quick Gelu|HardSwish|Mish");
    if (gg_pick_flag(f, "a bias before it"))
        x = gg_step_either_way(f, "Add", x, gg_step_channels(f, "bias", x, x->shape.rank - 1));
    gg_fuzz_tensor *gate = gate_of(f, x, kind);
    if (constant(f, "another tensor", 1) != 1)
        x = gg_step_unary(f, "Neg", x);
    if (!gg_starts_with(kind, "Gelu"))
        return gg_step_either_way(f, "Mul", x, gate);
    double half = constant(f, "the outer constant", 0.5);
    if (gg_pick_flag(f, "halved first"))
        return gg_step_either_way(f, "Mul", times(f, x, half), gate);
    return times(f, gg_step_either_way(f, "Mul", x, gate), half);
}

static gg_fuzz_tensor *softmax(gg_fuzz *f, gg_fuzz_tensor *x) {
    const char *form =
        gg_pick(f, "form", "by hand|the sum over another axis|Log of Softmax|Log of a sum");
    int axis = gg_pick_axis(f, "axis", x->shape.rank);
    gg_shape axes = GG_SHAPE(gg_spell_axis(f, axis, x->shape.rank));
    if (gg_equal(form, "Log of Softmax"))
        return gg_step_unary(
            f, "Log",
            gg_fuzz_emit(f, "Softmax", GG_FROM(x), GG_WITH(GG_AN_INT("axis", axes.dim[0]))));
    gg_fuzz_tensor *shifted = gg_step_binary(f, "Sub", x, gg_step_reduce(f, "ReduceMax", x, axes));
    gg_fuzz_tensor *terms = gg_step_unary(f, "Exp", shifted);
    gg_fuzz_tensor *sum = gg_step_reduce(
        f, "ReduceSum", terms,
        gg_equal(form, "the sum over another axis") ? GG_SHAPE(axis ? 0 : -1) : axes);
    if (gg_equal(form, "Log of a sum"))
        return gg_step_binary(f, "Sub", shifted, gg_step_unary(f, "Log", sum));
    return gg_step_binary(f, "Div", terms, sum);
}

// The angles come from positions, in float32 as language models have them.
static gg_fuzz_tensor *rotation(gg_fuzz *f, gg_fuzz_tensor *x) {
    x = gg_step_at_rank(f, x, MAX(x->shape.rank, 2));
    if (gg_last_size(x) % 2)
        x = gg_fuzz_emit(f, "Concat", GG_FROM(x, x), GG_WITH(GG_AN_INT("axis", -1)));
    int last = x->shape.rank - 1;
    int64_t half = gg_last_size(x) / 2, length = x->shape.dim[last - 1];
    gg_fuzz_tensor *positions =
        gg_fuzz_tensor_of(f, "positions", GG_INT64, GG_SHAPE(length, 1), NULL);
    positions->fill = gg_pick(f, "positions", "{integers: [0, 64]}|large_positions");
    gg_fuzz_tensor *rates = gg_fuzz_tensor_of(f, "rates", GG_FLOAT32, GG_SHAPE(1, 2 * half), NULL);
    rates->fill = "{choice: [1, 0.125, 0.0078125]}";
    rates->is_constant = rates->has_no_gradient = true;
    gg_fuzz_tensor *angles =
        gg_step_binary(f, "MatMul", gg_step_cast(f, positions, GG_FLOAT32), rates);
    gg_fuzz_tensor *cosine = gg_step_cast(f, gg_step_unary(f, "Cos", angles), f->real);
    gg_fuzz_tensor *sine = gg_step_cast(f, gg_step_unary(f, "Sin", angles), f->real);
    const char *miss = gg_pick(f, "near miss", "none|the other half negated|unequal halves");
    int64_t cut = half - (half > 1 && gg_equal(miss, "unequal halves"));
    gg_fuzz_tensor *halves[2];
    halves[0] = gg_step_slice(f, x, last, cut, INT64_MAX, 1);
    halves[1] = gg_step_slice(f, x, last, 0, cut, 1);
    int negated = gg_equal(miss, "the other half negated");
    halves[negated] = gg_step_unary(f, "Neg", halves[negated]);
    gg_fuzz_tensor *turned =
        gg_fuzz_emit(f, "Concat", GG_FROM(halves[0], halves[1]), GG_WITH(GG_AN_INT("axis", -1)));
    gg_fuzz_tensor *kept = gg_step_either_way(f, "Mul", x, cosine);
    return gg_step_either_way(f, "Add", kept, gg_step_either_way(f, "Mul", turned, sine));
}

const gg_graph_step gg_formula_steps[] = {
    {"a layer norm by hand", layer_norm},     {"an RMS norm by hand", rms_norm},
    {"an activation by hand", activation},    {"a softmax by hand", softmax},
    {"a rotary embedding by hand", rotation}, {NULL},
};
