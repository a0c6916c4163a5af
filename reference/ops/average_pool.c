// AveragePool and GlobalAveragePool: the mean of each window. With count_include_pad the pads count
// as zeros, but what ceil_mode lets a window overhang beyond them never does.
#include "reference/kernels/convolution.h"
#include "reference/kernels/fuzz_windows.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/pool.h"

static double divisor_at(const gg_call *call, int64_t place) {
    return (double)gg_window_coverage(call->plan, place, gg_int(call, "count_include_pad"));
}

static gg_status average_forward(gg_call *call) {
    double divisor = 0;
    for (gg_pool_walk w = gg_pool_walk_over(call); gg_pool_walk_next(&w);) {
        if (w.plane == 0)
            divisor = divisor_at(call, w.place);
        GG_REQUIRE(divisor > 0, "window %" PRId64 " covers no element of the input", w.place);
        double total = 0;
        for (int64_t i = 0; i < w.count; i++)
            total += call->in[0]->real[w.start + w.cells[i]];
        call->out[0]->real[w.position] = total / divisor;
    }
    return GG_OK;
}

static int64_t term_count(const gg_call *call) {
    const gg_window *w = call->plan;
    return MIN(gg_shape_count(&w->kernel), gg_shape_count(&w->image));
}

static gg_status average_bound(const gg_call *call, gg_tensor **scale) {
    return gg_bound_sum(call, term_count(call), scale);
}

static gg_status average_terms(const gg_call *call, gg_terms *terms) {
    *terms = (gg_terms){.count = term_count(call), .is_finished = true};
    return gg_square_terms(call, 1 / (double)MAX(terms->count, 1), terms);
}

static gg_value *constant_shares(gg_builder *b, const gg_call *call) {
    const gg_window *w = call->plan;
    gg_tensor *shares;
    gg_status status = gg_tensor_create_in(b->arena, call->in[0]->type, &w->places, &shares);
    if (status != GG_OK)
        return gg_builder_fail(b, status);
    for (int64_t place = 0; place < shares->count; place++)
        shares->real[place] = 1 / fmax(divisor_at(call, place), 1);
    return gg_constant(b, shares);
}

// Each plane of dy / divisor is spread by a transposed convolution with ones.
static void average_pool_gradient(gg_builder *b, gg_backward *g) {
    const gg_window *w = g->call->plan;
    gg_convolution spread = {*w, gg_shape_span(&g->x[0]->shape, 0, 2), 1, 1, 1};
    gg_shape planes = gg_batched_shape(spread.batch, 1, &w->places);
    gg_shape kernel = gg_batched_shape(1, 1, &w->kernel);
    gg_value *shares = gg_reshape(b, gg_mul(b, g->dy[0], constant_shares(b, g->call)), &planes);
    gg_value *ones = gg_filled(b, shares->type, &kernel, 1);
    g->dx[0] = gg_reshape(b, gg_emit_image(b, &spread, shares, ones), &g->x[0]->shape);
}

static void average_fuzz(gg_fuzz *f) {
    gg_fuzz_input(f, "X", gg_pick_pool(f), &gg_summed_values);
}

const gg_op gg_op_average_pool = {
    .name = "AveragePool",
    .versions = {1, 7, 10, 11, 19, 22},
    .types = GG_FLOATS,
    .inputs = {{"X", GG_T}},
    .attributes = {GG_WINDOW_ATTRIBUTES,
                   {"kernel_shape", GG_INT_LIST, .required = true},
                   {"count_include_pad", GG_INT, .since = 7},
                   {"ceil_mode", GG_INT, .since = 10},
                   {"dilations", GG_INT_LIST, .since = 19}},
    .shape = gg_shape_pool,
    .forward = average_forward,
    .gradient = average_pool_gradient,
    .bound = average_bound,
    .terms = average_terms,
    .fuzz = average_fuzz,
};

static void global_average_pool_gradient(gg_builder *b, gg_backward *g) {
    gg_value *share = gg_scale(b, g->dy[0], 1 / divisor_at(g->call, 0));
    g->dx[0] = gg_expand(b, share, &g->x[0]->shape);
}

const gg_op gg_op_global_average_pool = {
    .name = "GlobalAveragePool",
    .versions = {1, 22},
    .types = GG_FLOATS,
    .inputs = {{"X", GG_T}},
    .shape = gg_shape_global_pool,
    .forward = average_forward,
    .gradient = global_average_pool_gradient,
    .bound = average_bound,
    .terms = average_terms,
    .fuzz = average_fuzz,
};
