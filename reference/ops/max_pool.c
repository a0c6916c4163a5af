// MaxPool and GlobalMaxPool: the largest element of each window, pads left out. As in PyTorch, the
// first wins a tie and a NaN beats any number; the specification leaves both open.
#include "reference/kernels/fuzz_windows.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/pool.h"

// As a position in the input.
static int64_t winner_of(const gg_tensor *x, const gg_pool_walk *w) {
    int64_t best = w->start + w->cells[0];
    bool floating = gg_is_floating(x->type);
    for (int64_t i = 1; i < w->count; i++) {
        int64_t at = w->start + w->cells[i];
        if (floating ? x->real[at] > x->real[best] || isnan(x->real[at])
                     : x->integer[at] > x->integer[best])
            best = at;
    }
    return best;
}

// storage_order reverses the spatial axes alone.
static int64_t index_of(const gg_pool_walk *w, int64_t position, bool column_major) {
    if (!column_major)
        return position;
    const gg_shape *image = &w->window->image;
    gg_shape at = gg_shape_locate(image, position - w->start);
    int64_t index = 0;
    for (int a = image->rank - 1; a >= 0; a--)
        index = index * image->dim[a] + at.dim[a];
    return w->start + index;
}

static gg_tensor *indices_of(const gg_call *call) {
    return gg_wants_output(call, 1) ? call->out[1] : NULL;
}

static gg_status max_forward(gg_call *call) {
    gg_tensor *indices = indices_of(call);
    bool column_major = gg_int(call, "storage_order");
    for (gg_pool_walk w = gg_pool_walk_over(call); gg_pool_walk_next(&w);) {
        GG_REQUIRE(w.count, "window %" PRId64 " covers no element of the input", w.place);
        int64_t best = winner_of(call->in[0], &w);
        call->out[0]->elements[w.position] = call->in[0]->elements[best];
        if (indices)
            indices->integer[w.position] = index_of(&w, best, column_major);
    }
    return GG_OK;
}

// Exact, but for a NaN; and an index may be as far off as that of an element that ties.
static gg_status max_bound(const gg_call *call, gg_tensor **scale) {
    const gg_tensor *x = call->in[0], *y = call->out[0], *indices = indices_of(call);
    bool column_major = gg_int(call, "storage_order");
    for (int64_t i = 0; gg_is_floating(y->type) && i < y->count; i++)
        scale[0]->real[i] = isnan(y->real[i]) ? INFINITY : 0;
    for (gg_pool_walk w = gg_pool_walk_over(call); indices && gg_pool_walk_next(&w);) {
        double *room = &scale[1]->real[w.position];
        *room = scale[0]->real[w.position];
        for (int64_t i = 0; i < w.count; i++) {
            int64_t at = w.start + w.cells[i];
            if (gg_order(x->type, x->elements[at], y->elements[w.position]) == GG_EQUAL)
                *room = fmax(*room, fabs((double)(index_of(&w, at, column_major) -
                                                  indices->integer[w.position])));
        }
    }
    return GG_OK;
}

static double max_pool_kink_distance(const gg_call *call) {
    const gg_tensor *x = call->in[0];
    if (!indices_of(call) || !gg_is_floating(x->type))
        return INFINITY;
    double nearest = DBL_MAX;
    for (gg_pool_walk w = gg_pool_walk_over(call); gg_pool_walk_next(&w);)
        for (int64_t i = 0; i < w.count; i++)
            nearest = gg_nearer_kink(nearest, call->out[0]->real[w.position] -
                                                  x->real[w.start + w.cells[i]]);
    return nearest;
}

static void max_subgradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    gg_pool_walk w = gg_pool_walk_over(call);
    gg_place *tied = GG_NEW(call->arena, gg_place, MIN(w.cell_count, call->in[0]->count));
    while (gg_pool_walk_next(&w)) {
        int64_t count = 0;
        for (int64_t i = 0; i < w.count; i++)
            if (call->in[0]->real[w.start + w.cells[i]] == call->out[0]->real[w.position])
                tied[count++] = (gg_place){0, w.start + w.cells[i]};
            else if (isnan(call->out[0]->real[w.position]))
                gg_nan_kink(kinks, (gg_place){0, w.start + w.cells[i]});
        gg_tie(kinks, tied, count, dy[0]->real[w.position], GG_TO_THE_FIRST);
    }
}

// Pools `x` again for its indices, and adds each cotangent at its own.
static void route_to_winners(gg_builder *b, gg_backward *g, gg_value *x, gg_attributes window) {
    gg_shape pooled = GG_SHAPE(gg_shape_count(&g->dy[0]->shape));
    if (!pooled.dim[0]) {
        g->dx[0] = gg_zeros_like(b, g->x[0]);
        return;
    }
    gg_value *again[2];
    gg_emit_many(b, "MaxPool", GG_IN(x), window, again, 2);
    gg_value *dy = gg_reshape(b, gg_widen(b, g->dy[0]), &pooled);
    gg_value *zeros = gg_filled(b, dy->type, &GG_SHAPE(gg_shape_count(&x->shape)), 0);
    gg_value *dx = gg_emit(b, "ScatterElements", GG_IN(zeros, gg_reshape(b, again[1], &pooled), dy),
                           GG_WITH(GG_A_TEXT("reduction", "add")));
    gg_set_gradient(b, g, 0, dx);
}

static gg_status max_pool_shape(gg_call *call) {
    int64_t order = gg_int(call, "storage_order");
    GG_REQUIRE(order == 0 || order == 1, "storage_order is %" PRId64 ", but must be 0 or 1", order);
    GG_TRY(gg_shape_pool(call));
    if (call->version >= 8)
        gg_set_output(call, 1, GG_INT64, &call->out[0]->shape);
    return GG_OK;
}

static void max_pool_gradient(gg_builder *b, gg_backward *g) {
    const gg_call *call = g->call;
    route_to_winners(b, g, g->x[0],
                     GG_WITH(gg_same(call, "kernel_shape"), gg_same(call, "strides"),
                             gg_same(call, "dilations"), gg_same(call, "pads"),
                             gg_same(call, "auto_pad"), gg_same(call, "ceil_mode")));
}

static void max_fuzz(gg_fuzz *f) {
    static const gg_fills values = {"default|exact|{uniform: [-2, -1]}|negative_mean|masked_rows|"
                                    "masked_start|some_special|wide_range|some_zeros",
                                    "default|whole range|extremes"};
    gg_fuzz_input(f, "X", gg_pick_pool(f), &values);
    f->outputs = 1 + (gg_fuzz_has(f, "storage_order") && gg_pick_flag(f, "Indices"));
    if (f->outputs == 1)
        gg_fuzz_omit(f, "storage_order");
}

const gg_op gg_op_max_pool = {
    .name = "MaxPool",
    .versions = {1, 8, 10, 11, 12, 22},
    .types = GG_FLOATS | GG_TYPE_BIT(GG_INT8) | GG_TYPE_BIT(GG_UINT8),
    .inputs = {{"X", GG_T}},
    .outputs = 2,
    .attributes = {GG_WINDOW_ATTRIBUTES,
                   {"kernel_shape", GG_INT_LIST, .required = true},
                   {"storage_order", GG_INT, .since = 8},
                   {"ceil_mode", GG_INT, .since = 10},
                   {"dilations", GG_INT_LIST, .since = 10}},
    .shape = max_pool_shape,
    .forward = max_forward,
    .gradient = max_pool_gradient,
    .bound = max_bound,
    .kink_distance = max_pool_kink_distance,
    .subgradients = max_subgradients,
    .fuzz = max_fuzz,
};

static void global_max_pool_gradient(gg_builder *b, gg_backward *g) {
    const gg_shape *x = &g->x[0]->shape;
    int64_t cells = gg_shape_span(x, 2, x->rank);
    route_to_winners(b, g, gg_reshape(b, g->x[0], &GG_SHAPE(x->dim[0], x->dim[1], cells)),
                     GG_WITH(GG_SOME_INTS("kernel_shape", &cells, 1)));
}

const gg_op gg_op_global_max_pool = {
    .name = "GlobalMaxPool",
    .versions = {1, 22},
    .types = GG_FLOATS,
    .inputs = {{"X", GG_T}},
    .shape = gg_shape_global_pool,
    .forward = max_forward,
    .gradient = global_max_pool_gradient,
    .bound = max_bound,
    .subgradients = max_subgradients,
    .fuzz = max_fuzz,
};
