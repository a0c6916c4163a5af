// The operators that only draw: RandomNormal, RandomUniform, their Like forms, Bernoulli and
// Multinomial. The specification fixes their distributions, and not their values.
#include "reference/fuzz/operands.h"
#include "reference/kernels/draw.h"
#include "reference/kernels/kit.h"

static bool always(const gg_call *call) {
    (void)call;
    return true;
}

// A distribution of no width has one value, so a backend can be held to it.
static bool has_width(const gg_call *call) {
    return gg_op_attribute(call->op, call->version, "scale")
               ? gg_float(call, "scale") != 0
               : gg_float(call, "low") != gg_float(call, "high");
}

#define DRAWS(when) .flags = GG_OP_NO_DERIVATIVE, .bound = gg_bound_rounded, .is_random = (when)
#define SEED                                                                                       \
    { "seed", GG_FLOAT, .no_default = true, .tries = "default|7" }

static gg_status set_drawn_output(gg_call *call, unsigned allowed, gg_dtype fallback,
                                  const gg_shape *shape) {
    gg_dtype type;
    GG_TRY(gg_type_attribute(call, "dtype", allowed, fallback, &type));
    gg_set_output(call, 0, type, shape);
    return GG_OK;
}

static gg_status shape_from_attribute(gg_call *call) {
    gg_ints sizes = gg_int_list(call, "shape");
    gg_shape shape;
    GG_TRY(gg_shape_from(sizes.at, sizes.count, &shape));
    return set_drawn_output(call, GG_FLOATS, GG_FLOAT32, &shape);
}

static gg_status shape_from_input(gg_call *call) {
    return set_drawn_output(call, GG_FLOATS, call->in[0]->type, &call->in[0]->shape);
}

static void shaped_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 1, 4);
    gg_fuzz_ints(f, "shape", shape.dim, shape.rank);
    gg_fuzz_int(f, "dtype", f->type);
}

static void like_fuzz(gg_fuzz *f) {
    gg_dtype type =
        gg_fuzz_wants(f, "dtype")
            ? gg_pick_type(f, "type of input", GG_USUAL_TYPES & gg_types_in_opset(f->opset))
            : f->type;
    gg_fuzz_typed(f, "input", type, gg_pick_shape(f, 0, 4), NULL);
    if (gg_fuzz_wants(f, "dtype"))
        gg_fuzz_int(f, "dtype", f->type);
}

#define SHAPED(...)                                                                                \
    .versions = {1, 22}, .shape = shape_from_attribute, .fuzz = shaped_fuzz, DRAWS(has_width),     \
    .attributes = {{"shape", GG_INT_LIST, .required = true},                                       \
                   {"dtype", GG_INT, GG_FLOAT32},                                                  \
                   SEED,                                                                           \
                   __VA_ARGS__}
#define LIKE(...)                                                                                  \
    .versions = {1, 22}, .inputs = {{"input", GG_ANY | GG_UNREAD}}, .shape = shape_from_input,     \
    .fuzz = like_fuzz, DRAWS(has_width),                                                           \
    .attributes = {{"dtype", GG_INT, .no_default = true}, SEED, __VA_ARGS__}

static gg_status normal_forward(gg_call *call) {
    double mean = gg_float(call, "mean"), deviation = gg_float(call, "scale");
    gg_tensor *y = call->out[0];
    gg_random_normals(gg_draw_key(call), y->real, y->count);
    for (int64_t i = 0; i < y->count; i++)
        y->real[i] = mean + deviation * y->real[i];
    return GG_OK;
}

const gg_op gg_op_random_normal = {
    .name = "RandomNormal",
    .forward = normal_forward,
    SHAPED({"mean", GG_FLOAT, 0}, {"scale", GG_FLOAT, 1, .tries = "default|0.01|2.5"}),
};

const gg_op gg_op_random_normal_like = {
    .name = "RandomNormalLike",
    .forward = normal_forward,
    LIKE({"mean", GG_FLOAT, 0}, {"scale", GG_FLOAT, 1, .tries = "default|0.01|2.5"}),
};

static gg_status uniform_forward(gg_call *call) {
    double low = gg_float(call, "low"), high = gg_float(call, "high");
    gg_key key = gg_draw_key(call);
    for (int64_t i = 0; i < call->out[0]->count; i++)
        call->out[0]->real[i] = low + (high - low) * gg_random_uniform(key, i);
    return GG_OK;
}

const gg_op gg_op_random_uniform = {
    .name = "RandomUniform",
    .forward = uniform_forward,
    SHAPED({"low", GG_FLOAT, 0, .tries = "default|-3|0.25"}, {"high", GG_FLOAT, 1}),
};

const gg_op gg_op_random_uniform_like = {
    .name = "RandomUniformLike",
    .forward = uniform_forward,
    LIKE({"low", GG_FLOAT, 0, .tries = "default|-3|0.25"}, {"high", GG_FLOAT, 1}),
};

static gg_status bernoulli_shape(gg_call *call) {
    return set_drawn_output(call, GG_NUMBERS | GG_BOOLEANS, call->in[0]->type, &call->in[0]->shape);
}

static gg_status bernoulli_forward(gg_call *call) {
    gg_key key = gg_draw_key(call);
    for (int64_t i = 0; i < call->in[0]->count; i++)
        gg_set_flag(call->out[0], i, gg_random_uniform(key, i) < call->in[0]->real[i]);
    return GG_OK;
}

static void bernoulli_fuzz(gg_fuzz *f) {
    gg_fuzz_input(f, "input", gg_pick_shape(f, 0, 4),
                  gg_fills_of(f, "{uniform: [0, 1]}|{choice: [0, 1]}|0.01"));
    if (gg_fuzz_wants(f, "dtype"))
        gg_fuzz_int(f, "dtype",
                    gg_pick_type(f, "to", GG_USUAL_TYPES & gg_types_in_opset(f->opset)));
}

const gg_op gg_op_bernoulli = {
    .name = "Bernoulli",
    .versions = {15, 22},
    .types = GG_FLOATS,
    .inputs = {{"input", GG_T}},
    .attributes = {{"dtype", GG_INT, .no_default = true}, SEED},
    .shape = bernoulli_shape,
    .forward = bernoulli_forward,
    DRAWS(always),
    .fuzz = bernoulli_fuzz,
};

static gg_status multinomial_shape(gg_call *call) {
    const gg_shape *x = &call->in[0]->shape;
    int64_t samples = gg_int(call, "sample_size");
    GG_REQUIRE(x->rank == 2 && x->dim[1] > 0,
               "the input has shape %s, but must be [batch, classes] with a class or more",
               GG_SHAPE_TEXT(x));
    GG_REQUIRE(samples >= 0, "attribute 'sample_size' is %" PRId64 ", but cannot be negative",
               samples);
    return set_drawn_output(call, GG_TYPE_BIT(GG_INT32) | GG_TYPE_BIT(GG_INT64), GG_INT32,
                            &GG_SHAPE(x->dim[0], samples));
}

// totals[c] = the sum of exp(logit - peak) up to class c.
static void accumulate_odds(const double *logits, int64_t classes, double *totals) {
    double peak = -INFINITY, total = 0;
    for (int64_t c = 0; c < classes; c++)
        peak = fmax(peak, logits[c]);
    for (int64_t c = 0; c < classes; c++)
        totals[c] = total += logits[c] == peak ? 1 : gg_exp(logits[c] - peak);
}

static int64_t first_reaching(const double *totals, int64_t classes, double mark) {
    int64_t low = 0, high = classes - 1;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (totals[middle] >= mark)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static gg_status multinomial_forward(gg_call *call) {
    gg_tensor *y = call->out[0];
    int64_t classes = call->in[0]->shape.dim[1], samples = y->shape.dim[1];
    double *totals = GG_NEW(call->arena, double, classes);
    gg_key key = gg_draw_key(call);
    for (int64_t row = 0; row < y->shape.dim[0]; row++) {
        accumulate_odds(call->in[0]->real + row * classes, classes, totals);
        for (int64_t i = row * samples; i < (row + 1) * samples; i++)
            y->integer[i] =
                first_reaching(totals, classes, gg_random_uniform(key, i) * totals[classes - 1]);
    }
    return GG_OK;
}

static void multinomial_fuzz(gg_fuzz *f) {
    gg_fuzz_input(f, "input", gg_pick_filled_shape(f, 2, 2),
                  gg_fills_of(f, "default|masked_start|large_logits|negative_mean"));
    gg_fuzz_int(f, "sample_size", gg_pick_count(f, "sample_size"));
}

const gg_op gg_op_multinomial = {
    .name = "Multinomial",
    .versions = {7, 22},
    .types = GG_FLOATS,
    .inputs = {{"input", GG_T}},
    .attributes = {{"dtype", GG_INT, GG_INT32, .tries = "default|int64"},
                   {"sample_size", GG_INT, 1},
                   SEED},
    .shape = multinomial_shape,
    .forward = multinomial_forward,
    DRAWS(always),
    .fuzz = multinomial_fuzz,
};
