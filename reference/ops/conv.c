// Conv: Y[n, m, p] = B[m] + the sum over the group's channels c and the taps t of
// W[m, c, t] X[n, c, cell(p, t)]. ConvTranspose is its adjoint in X, plus a bias.
#include "reference/kernels/convolution.h"
#include "reference/kernels/fuzz_windows.h"
#include "reference/kernels/kit.h"

static void bias_gradient(gg_builder *b, gg_backward *g) {
    unsigned others = gg_axis_range(0, g->dy[0]->shape.rank) & ~2U;
    if (g->wants[2])
        g->dx[2] = gg_reshape(b, gg_reduce(b, "ReduceSum", g->dy[0], others), &g->x[2]->shape);
}

static int64_t term_count(const gg_call *call) {
    const gg_convolution *c = call->plan;
    return (gg_equal(call->op->name, "Conv") ? c->channels : c->filters) *
           gg_shape_count(&c->window.kernel);
}

static gg_status conv_bound(const gg_call *call, gg_tensor **scale) {
    GG_TRY(gg_bound_sum(call, term_count(call), scale));
    return gg_bound_bias(call->arena, call->in[2], term_count(call), scale[0]);
}

// A transposed convolution is often a product and then Col2Im, with the columns stored between.
static gg_status conv_terms(const gg_call *call, gg_terms *terms) {
    *terms = (gg_terms){.count = term_count(call),
                        .are_products = true,
                        .is_finished = call->in[2] || gg_equal(call->op->name, "ConvTranspose")};
    if (call->in[2]) {
        gg_tensor *biases;
        GG_TRY(gg_tensor_create_in(call->arena, GG_FLOAT64, &call->out[0]->shape, &biases));
        gg_add_bias(call->in[2], biases);
        terms->biases = biases->real;
    }
    return gg_square_terms(call, 1, terms);
}

// Groups tie the channels to their positions.
static void conv_label(const gg_call *call, gg_axis_labels labels) {
    labels.in[0].of[0] = labels.out[0].of[0] = 1;
    if (gg_int(call, "group") != 1)
        return;
    labels.in[1].of[0] = labels.in[2].of[0] = labels.out[0].of[1] = 2;
    labels.in[0].of[1] = labels.in[1].of[1] = GG_SUMMED_LABEL;
}

#define CONV_FAMILY                                                                                \
    .versions = {1, 11, 22}, .types = GG_FLOATS,                                                   \
    .inputs = {{"X", GG_T}, {"W", GG_T}, {"B", GG_T | GG_OPTIONAL}}, .bound = conv_bound,          \
    .terms = conv_terms

static gg_status conv_shape(gg_call *call) {
    return gg_convolution_shape(call, call->in[1], call->in[2], false, call->in[0]->type);
}

static gg_status conv_forward(gg_call *call) {
    gg_add_bias(call->in[2], call->out[0]);
    return gg_convolve(call->arena, call->plan, call->in[0]->real, call->in[1]->real,
                       call->out[0]->real);
}

static void conv_gradient(gg_builder *b, gg_backward *g) {
    if (g->wants[0])
        g->dx[0] = gg_emit_image(b, g->call->plan, g->dy[0], g->x[1]);
    if (g->wants[1])
        g->dx[1] = gg_emit_weights(b, g->call->plan, g->x[0], g->dy[0]);
    bias_gradient(b, g);
}

static void conv_fuzz(gg_fuzz *f) {
    gg_fuzz_convolve(f, GG_WINDOW_SUMS, "1|2|3");
}

const gg_op gg_op_conv = {
    .name = "Conv",
    .attributes = {GG_CONVOLUTION_ATTRIBUTES},
    .shape = conv_shape,
    .forward = conv_forward,
    .gradient = conv_gradient,
    .label = conv_label,
    CONV_FAMILY,
    .fuzz = conv_fuzz,
};

static gg_status conv_transpose_shape(gg_call *call) {
    return gg_convolution_shape(call, call->in[1], call->in[2], true, call->in[0]->type);
}

static gg_status conv_transpose_forward(gg_call *call) {
    gg_add_bias(call->in[2], call->out[0]);
    return gg_convolve_transposed(call->arena, call->plan, call->in[0]->real, call->in[1]->real,
                                  call->out[0]->real);
}

static void conv_transpose_gradient(gg_builder *b, gg_backward *g) {
    if (g->wants[0])
        g->dx[0] = gg_emit_response(b, g->call->plan, g->dy[0], g->x[1]);
    if (g->wants[1])
        g->dx[1] = gg_emit_weights(b, g->call->plan, g->dy[0], g->x[0]);
    bias_gradient(b, g);
}

static void conv_transpose_fuzz(gg_fuzz *f) {
    gg_fuzz_convolve(f, GG_WINDOW_SPREADS, "1|2|3");
}

const gg_op gg_op_conv_transpose = {
    .name = "ConvTranspose",
    .attributes = {GG_CONVOLUTION_ATTRIBUTES,
                   {"output_padding", GG_INT_LIST},
                   {"output_shape", GG_INT_LIST}},
    .shape = conv_transpose_shape,
    .forward = conv_transpose_forward,
    .gradient = conv_transpose_gradient,
    CONV_FAMILY,
    .fuzz = conv_transpose_fuzz,
};
