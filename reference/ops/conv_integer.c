// ConvInteger, the convolution of x - x_zero with w - w_zero in int32, and QLinearConv, which adds
// a bias, scales the sum and quantises it. Such sums of integers are exact in float64.
#include "reference/kernels/convolution.h"
#include "reference/kernels/fuzz_quantized.h"
#include "reference/kernels/fuzz_windows.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/quantize.h"

// Input k holds one value, or if `rows` allows it one for each output channel.
static gg_status check_parameter(const gg_call *call, int k, int64_t rows) {
    const gg_tensor *parameter = call->in[k];
    GG_REQUIRE(
        !parameter || parameter->count == 1 || gg_shape_equal(&parameter->shape, &GG_SHAPE(rows)),
        "'%s' has shape %s, but must be a scalar or [%" PRId64 "]",
        gg_op_formal(call->op, call->version, k)->name, GG_SHAPE_TEXT(&parameter->shape), rows);
    return GG_OK;
}

static double parameter_at(const gg_tensor *parameter, int64_t row) {
    return gg_declared_at(parameter, parameter && parameter->count > 1 ? row : 0);
}

static gg_status check_weights(const gg_call *call, int weights, int zero) {
    GG_TRY(gg_require_type(call, weights, GG_BYTES));
    if (call->in[zero])
        GG_TRY(gg_require_type(call, zero, GG_TYPE_BIT(call->in[weights]->type)));
    return check_parameter(call, zero, call->out[0]->shape.dim[1]);
}

static gg_status centre(gg_arena *arena, const gg_tensor *levels, const gg_tensor *zero,
                        gg_tensor **values) {
    GG_TRY(gg_tensor_create_in(arena, GG_FLOAT64, &levels->shape, values));
    int64_t row_size = gg_shape_span(&levels->shape, 1, levels->shape.rank);
    for (int64_t i = 0; i < levels->count; i++)
        (*values)->real[i] = (double)levels->integer[i] - parameter_at(zero, i / row_size);
    return GG_OK;
}

// The arguments are the numbers of inputs; x is input 0.
static gg_status accumulate(const gg_call *call, int x_zero, int w, int w_zero, gg_tensor **sums) {
    gg_tensor *image, *weights;
    GG_TRY(centre(call->arena, call->in[0], call->in[x_zero], &image));
    GG_TRY(centre(call->arena, call->in[w], call->in[w_zero], &weights));
    GG_TRY(gg_tensor_create_in(call->arena, GG_FLOAT64, &call->out[0]->shape, sums));
    return gg_convolve(call->arena, call->plan, image->real, weights->real, (*sums)->real);
}

static gg_status conv_integer_shape(gg_call *call) {
    GG_TRY(gg_convolution_shape(call, call->in[1], NULL, false, GG_INT32));
    GG_TRY(check_parameter(call, 2, 1));
    return check_weights(call, 1, 3);
}

static gg_status conv_integer_forward(gg_call *call) {
    gg_tensor *sums;
    GG_TRY(accumulate(call, 2, 1, 3, &sums));
    for (int64_t i = 0; i < sums->count; i++)
        call->out[0]->integer[i] = gg_truncate(sums->real[i]);
    return GG_OK;
}

// Gives the convolution, and the shape of what w has for each filter or for all.
static gg_fuzz_convolution fuzz_operands(gg_fuzz *f, gg_shape *grain) {
    gg_fuzz_convolution c = gg_pick_convolution(f, GG_WINDOW_SUMS, "1|2|3");
    gg_dtype type = gg_pick_type(f, "type of w", GG_BYTES);
    *grain = gg_pick_grain(f, "w quantised by filter", c.y.dim[1]);
    gg_fuzz_limit_depth(f, c.depth);
    gg_fuzz_codes(f, "x", f->type, c.x);
    gg_fuzz_zero_point(f, "x_zero_point", f->type, GG_SCALAR_SHAPE);
    gg_fuzz_codes(f, "w", type, c.weights);
    gg_fuzz_zero_point(f, "w_zero_point", type, *grain);
    return c;
}

static void conv_integer_fuzz(gg_fuzz *f) {
    fuzz_operands(f, &(gg_shape){0});
}

const gg_op gg_op_conv_integer = {
    .name = "ConvInteger",
    .versions = {10},
    .types = GG_BYTES,
    .inputs = {{"x", GG_T},
               {"w", GG_INDEX},
               {"x_zero_point", GG_T | GG_OPTIONAL},
               {"w_zero_point", GG_INDEX | GG_OPTIONAL}},
    .attributes = {GG_CONVOLUTION_ATTRIBUTES},
    .shape = conv_integer_shape,
    .forward = conv_integer_forward,
    .bound = gg_bound_exact,
    .fuzz = conv_integer_fuzz,
};

enum { X, X_SCALE, X_ZERO, W, W_SCALE, W_ZERO, Y_SCALE, Y_ZERO, BIAS };

static gg_status qlinear_conv_shape(gg_call *call) {
    GG_TRY(gg_require_type(call, Y_ZERO, GG_BYTES));
    if (call->in[BIAS])
        GG_TRY(gg_require_type(call, BIAS, GG_TYPE_BIT(GG_INT32)));
    GG_TRY(gg_convolution_shape(call, call->in[W], call->in[BIAS], false, call->in[Y_ZERO]->type));
    const int scalars[] = {X_SCALE, X_ZERO, Y_SCALE, Y_ZERO};
    for (int i = 0; i < GG_COUNT(scalars); i++)
        GG_TRY(check_parameter(call, scalars[i], 1));
    GG_TRY(check_parameter(call, W_SCALE, call->out[0]->shape.dim[1]));
    return check_weights(call, W, W_ZERO);
}

// Each output in units of y_scale.
static gg_status measure_steps(const gg_call *call, gg_tensor **steps) {
    const gg_tensor **in = call->in;
    const gg_shape *y = &call->out[0]->shape;
    GG_TRY(accumulate(call, X_ZERO, W, W_ZERO, steps));
    double ratio = gg_declared_at(in[X_SCALE], 0) / gg_declared_at(in[Y_SCALE], 0);
    for (int64_t i = 0, places = gg_shape_span(y, 2, y->rank); i < (*steps)->count; i++) {
        int64_t m = i / places % y->dim[1];
        (*steps)->real[i] =
            ((*steps)->real[i] + parameter_at(in[BIAS], m)) * parameter_at(in[W_SCALE], m) * ratio;
    }
    return GG_OK;
}

static gg_quantum quantum_of(const gg_call *call, double steps) {
    return (gg_quantum){call->in[Y_ZERO]->type, true, steps, gg_declared_at(call->in[Y_ZERO], 0)};
}

static gg_status qlinear_conv_forward(gg_call *call) {
    gg_tensor *steps;
    GG_TRY(measure_steps(call, &steps));
    for (int64_t i = 0; i < steps->count; i++)
        call->out[0]->elements[i] = gg_quantize(quantum_of(call, steps->real[i]));
    return GG_OK;
}

// The sum is exact. A kernel scales it in float32, and may add the zero point before it rounds.
static gg_status qlinear_conv_bound(const gg_call *call, gg_tensor **scale) {
    gg_tensor *steps;
    GG_TRY(measure_steps(call, &steps));
    for (int64_t i = 0; i < steps->count; i++) {
        gg_quantum q = quantum_of(call, steps->real[i]);
        scale[0]->real[i] =
            gg_quantize_slack(q, 8 * gg_unit_roundoff(GG_FLOAT32) * (fabs(q.steps) + fabs(q.zero)));
    }
    return GG_OK;
}

// The steps move in proportion to each scale, so the smallest scale reaches a tie first.
static double qlinear_conv_kink_distance(const gg_call *call) {
    gg_tensor *steps;
    if (measure_steps(call, &steps) != GG_OK)
        return DBL_MAX;
    double smallest = fmin(fabs(call->in[X_SCALE]->real[0]), fabs(call->in[Y_SCALE]->real[0]));
    for (int64_t m = 0; m < call->in[W_SCALE]->count; m++)
        smallest = fmin(smallest, fabs(call->in[W_SCALE]->real[m]));
    double nearest = DBL_MAX;
    for (int64_t i = 0; i < steps->count; i++)
        nearest = gg_nearer_kink(nearest, gg_quantize_distance(quantum_of(call, steps->real[i])) *
                                              smallest / steps->real[i]);
    return nearest;
}

static void qlinear_conv_fuzz(gg_fuzz *f) {
    gg_shape grain;
    gg_fuzz_convolution c = fuzz_operands(f, &grain);
    gg_fuzz_input(f, "x_scale", GG_SCALAR_SHAPE, &gg_scale_values);
    gg_fuzz_input(f, "w_scale", grain, &gg_scale_values);
    gg_fuzz_scale_of_sums(f, "y_scale", c.depth);
    gg_fuzz_zero_point(f, "y_zero_point", gg_pick_result_type(f, f->type, GG_BYTES),
                       GG_SCALAR_SHAPE);
    if (gg_fuzz_wants(f, "B"))
        gg_fuzz_integer_bias(f, "B", GG_SHAPE(c.y.dim[1]));
}

const gg_op gg_op_qlinear_conv = {
    .name = "QLinearConv",
    .versions = {10},
    .types = GG_BYTES,
    .inputs = {{"x", GG_T},
               {"x_scale", GG_SINGLE},
               {"x_zero_point", GG_T},
               {"w", GG_INDEX},
               {"w_scale", GG_SINGLE},
               {"w_zero_point", GG_INDEX},
               {"y_scale", GG_SINGLE},
               {"y_zero_point", GG_INDEX},
               {"B", GG_INDEX | GG_OPTIONAL}},
    .attributes = {GG_CONVOLUTION_ATTRIBUTES},
    .flags = GG_OP_NO_DERIVATIVE,
    .shape = qlinear_conv_shape,
    .forward = qlinear_conv_forward,
    .bound = qlinear_conv_bound,
    .kink_distance = qlinear_conv_kink_distance,
    .fuzz = qlinear_conv_fuzz,
};
