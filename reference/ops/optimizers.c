// Adagrad, Adam and Momentum, from ONNX's training domain. After the rate R and the count T come
// n tensors X, their n gradients G, and n of each kind of state. The outputs are the new X and
// the new states, in the same order.
#include "reference/kernels/pointwise.h"

enum { RATE, COUNT, FIRST_TENSOR, MOST_STATES = 2 };

// One tensor's share of a step. An update replaces `x` and `state`.
typedef struct {
    gg_value *rate, *count; // scalars of the type of x
    bool is_first;          // T is 0
    gg_value *x, *gradient, *state[MOST_STATES];
} step;

typedef void update_rule(gg_builder *b, const gg_call *call, step *s);

static gg_value *scalar_like(gg_builder *b, gg_value *scalar, const gg_value *model) {
    return gg_cast(b, gg_reshape(b, scalar, &GG_SCALAR_SHAPE), model->type);
}

// G is regularised first: G + norm_coefficient X.
static gg_status update_each(gg_builder *b, gg_expansion *e, int states, update_rule *update) {
    const gg_call *call = e->call;
    int listed = call->input_count - FIRST_TENSOR, n = listed / (2 + states);
    GG_TRY(gg_require_scalar(call, RATE));
    GG_TRY(gg_require_scalar(call, COUNT));
    GG_REQUIRE(listed == n * (2 + states) && call->output_count == n * (1 + states),
               "it has %d inputs after R and T and %d outputs, but needs %d and %d for each tensor",
               listed, call->output_count, 2 + states, 1 + states);
    double decay = gg_float(call, "norm_coefficient");
    for (int i = 0; i < n; i++) {
        gg_value *const *own = e->x + FIRST_TENSOR + i, *x = own[0];
        step s = {.rate = scalar_like(b, e->x[RATE], x),
                  .count = scalar_like(b, e->x[COUNT], x),
                  .is_first = call->in[COUNT]->integer[0] <= 0,
                  .x = x,
                  .gradient = gg_add(b, own[n], decay != 0 ? gg_scale(b, x, decay) : NULL)};
        for (int k = 0, at = 2 * n; k < states; k++, at += n)
            s.state[k] = own[at];
        update(b, call, &s);
        e->y[i] = s.x;
        for (int k = 0; k < states; k++)
            e->y[(1 + k) * n + i] = s.state[k];
    }
    return GG_OK;
}

static gg_value *blend(gg_builder *b, double p, gg_value *x, double q, gg_value *y) {
    gg_value *first = gg_scale(b, x, p);
    return gg_add(b, first, gg_scale(b, y, q));
}

// X - rate direction / (sqrt(H) + epsilon)
static gg_value *descend(gg_builder *b, const gg_call *call, const step *s, gg_value *direction,
                         gg_value *squares) {
    gg_value *size = gg_plus(b, gg_unary(b, "Sqrt", squares), gg_float(call, "epsilon"));
    return gg_sub(b, s->x, gg_mul(b, s->rate, gg_div(b, direction, size)));
}

// A state that holds squares is never negative.
static void fuzz_step(gg_fuzz *f, int states, bool ends_with_squares) {
    static const char *const roles[] = {"X", "G", "V", "H"};
    gg_fuzz_typed(f, "R", f->type, GG_SCALAR_SHAPE, gg_fills_of(f, "0.1|0.001|1"));
    gg_fuzz_int(f, "T", gg_pick_int(f, "T", "1|0|2|10|1000|100000"));
    int count = (int)gg_pick_int(f, "tensors", "1|2|3");
    gg_shape shapes[] = {gg_pick_shape(f, 0, 3), GG_SHAPE(5), GG_SHAPE(2, 3)};
    for (int kind = 0; kind < 2 + states; kind++) {
        bool is_square = ends_with_squares && kind == 1 + states;
        for (int i = 0; i < count; i++)
            gg_fuzz_connect(
                f, "inputs",
                gg_fuzz_tensor_of(f, roles[is_square ? 3 : kind], f->type, shapes[i],
                                  is_square ? &gg_positive_values : &gg_moderate_values));
    }
    f->outputs = count * (1 + states);
}

// The schema has no half types, in which Adam's beta would round to 1.
#define OPTIMIZER                                                                                  \
    .domain = "ai.onnx.preview.training", .versions = {1}, .outputs = GG_ANY_NUMBER,               \
    .fuzz_types = GG_TYPE_BIT(GG_FLOAT32) | GG_TYPE_BIT(GG_FLOAT64),                               \
    .inputs = {                                                                                    \
        {"R", GG_SINGLE}, {"T", GG_INDEX | GG_SHAPING}, {"inputs", GG_SINGLE | GG_VARIADIC}}

// H += G^2, and the rate is R / (1 + T decay_factor).
static void adagrad_update(gg_builder *b, const gg_call *call, step *s) {
    gg_value *slowdown = gg_plus(b, gg_scale(b, s->count, gg_float(call, "decay_factor")), 1);
    s->rate = gg_div(b, s->rate, slowdown);
    s->state[0] = gg_add(b, s->state[0], gg_squared(b, s->gradient));
    s->x = descend(b, call, s, s->gradient, s->state[0]);
}

static gg_status adagrad_expand(gg_builder *b, gg_expansion *e) {
    return update_each(b, e, 1, adagrad_update);
}

static void adagrad_fuzz(gg_fuzz *f) {
    fuzz_step(f, 1, true);
}

const gg_op gg_op_adagrad = {
    .name = "Adagrad",
    .required_outputs = 2,
    .attributes = {{"decay_factor", GG_FLOAT, 0, .tries = "default|0.1"},
                   {"epsilon", GG_FLOAT, 1e-6},
                   {"norm_coefficient", GG_FLOAT, 0, .tries = "default|0.1"}},
    .expand = adagrad_expand,
    OPTIMIZER,
    .fuzz = adagrad_fuzz,
};

// 1 - base^T
static gg_value *bias_of(gg_builder *b, const step *s, double base) {
    return gg_one_minus(b, gg_binary(b, "Pow", gg_like(b, s->x, base), s->count));
}

// V and H are moving averages of G and G^2. After the first step the rate is
// R sqrt(1 - beta^T) / (1 - alpha^T).
static void adam_update(gg_builder *b, const gg_call *call, step *s) {
    double alpha = gg_float(call, "alpha"), beta = gg_float(call, "beta");
    s->state[0] = blend(b, alpha, s->state[0], 1 - alpha, s->gradient);
    s->state[1] = blend(b, beta, s->state[1], 1 - beta, gg_squared(b, s->gradient));
    if (!s->is_first) {
        s->rate = gg_mul(b, s->rate, gg_unary(b, "Sqrt", bias_of(b, s, beta)));
        s->rate = gg_div(b, s->rate, bias_of(b, s, alpha));
    }
    s->x = gg_scale(b, descend(b, call, s, s->state[0], s->state[1]),
                    1 - gg_float(call, "norm_coefficient_post"));
}

static gg_status adam_expand(gg_builder *b, gg_expansion *e) {
    return update_each(b, e, 2, adam_update);
}

static void adam_fuzz(gg_fuzz *f) {
    fuzz_step(f, 2, true);
}

const gg_op gg_op_adam = {
    .name = "Adam",
    .required_outputs = 3,
    .attributes = {{"alpha", GG_FLOAT, 0.9, .tries = "default|0.5|0"},
                   {"beta", GG_FLOAT, 0.999, .tries = "default|0.95|0"},
                   {"epsilon", GG_FLOAT, 1e-6},
                   {"norm_coefficient", GG_FLOAT, 0, .tries = "default|0.1"},
                   {"norm_coefficient_post", GG_FLOAT, 0, .tries = "default|0.1"}},
    .expand = adam_expand,
    OPTIMIZER,
    .fuzz = adam_fuzz,
};

// V = alpha V + beta G, with beta = 1 at the first step. X moves along V, or along G + alpha V.
static void momentum_update(gg_builder *b, const gg_call *call, step *s) {
    double alpha = gg_float(call, "alpha"), beta = s->is_first ? 1 : gg_float(call, "beta");
    gg_value *direction = s->state[0] = blend(b, alpha, s->state[0], beta, s->gradient);
    if (gg_is(call, "mode", "nesterov"))
        direction = blend(b, 1, s->gradient, alpha, direction);
    s->x = gg_sub(b, s->x, gg_mul(b, s->rate, direction));
}

static gg_status momentum_expand(gg_builder *b, gg_expansion *e) {
    return update_each(b, e, 1, momentum_update);
}

static void momentum_fuzz(gg_fuzz *f) {
    fuzz_step(f, 1, false);
}

const gg_op gg_op_momentum = {
    .name = "Momentum",
    .required_outputs = 2,
    .attributes = {{"alpha", GG_FLOAT, .required = true, .tries = "0.9|0|0.5"},
                   {"beta", GG_FLOAT, .required = true, .tries = "1|0.1"},
                   {"mode", GG_TEXT, .choices = "standard|nesterov", .required = true},
                   {"norm_coefficient", GG_FLOAT, .required = true, .tries = "0|0.1"}},
    .expand = momentum_expand,
    OPTIMIZER,
    .fuzz = momentum_fuzz,
};
