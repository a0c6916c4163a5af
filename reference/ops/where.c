// Where: X where the condition holds and Y elsewhere. All three inputs broadcast.
#include "reference/kernels/pointwise.h"

static gg_status where_shape(gg_call *call) {
    GG_TRY(gg_shape_broadcast_inputs(call));
    call->out[0]->type = call->in[1]->type;
    return GG_OK;
}

static gg_status where_forward(gg_call *call) {
    for (gg_walk w = gg_walk_inputs(call, 3); gg_walk_next(&w);) {
        const int64_t *condition = call->in[0]->integer + w.offset[0];
        const gg_element *yes = call->in[1]->elements + w.offset[1];
        const gg_element *no = call->in[2]->elements + w.offset[2];
        gg_element *y = call->out[0]->elements + w.position;
        // An index, not a branch, since a Relu's condition cannot be predicted.
        for (int64_t i = 0, n = w.length; i < n; i++)
            y[i] = (gg_element[]){no[i * w.step[2]],
                                  yes[i * w.step[1]]}[condition[i * w.step[0]] != 0];
    }
    return GG_OK;
}

static void where_gradient(gg_builder *b, gg_backward *g) {
    gg_value *zero = gg_like(b, g->dy[0], 0);
    if (g->wants[1])
        gg_unbroadcast(b, g, 1, gg_where(b, g->x[0], g->dy[0], zero));
    if (g->wants[2])
        gg_unbroadcast(b, g, 2, gg_where(b, g->x[0], zero, g->dy[0]));
}

const gg_op gg_op_where = {
    .name = "Where",
    .versions = {9, 16},
    .types = GG_NUMBERS | GG_BOOLEANS,
    .inputs = {{"condition", GG_FLAG, .fills = &gg_mask_values}, {"X", GG_T}, {"Y", GG_T}},
    .flags = GG_OP_ELEMENTWISE,
    .shape = where_shape,
    .forward = where_forward,
    .gradient = where_gradient,
    .bound = gg_bound_exact,
};
