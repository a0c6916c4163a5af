// Expand: broadcasts the input with a shape, both ways.
#include "reference/fuzz/operands.h"
#include "reference/kernels/kit.h"

static gg_status expand_shape(gg_call *call) {
    gg_shape shape;
    GG_TRY(gg_shape_from(call->in[1]->integer, call->in[1]->count, &shape));
    GG_TRY(gg_shape_broadcast(&call->in[0]->shape, &shape, &shape));
    gg_set_output(call, 0, call->in[0]->type, &shape);
    return GG_OK;
}

static gg_status expand_forward(gg_call *call) {
    for (gg_walk w = gg_walk_inputs(call, 1); gg_walk_next(&w);) {
        const gg_element *x = call->in[0]->elements + w.offset[0];
        gg_element *y = call->out[0]->elements + w.position;
        for (int64_t i = 0, length = w.length, step = w.step[0]; i < length; i++)
            y[i] = x[i * step];
    }
    return GG_OK;
}

static void expand_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_sum_to(b, g->dy[0], &g->x[0]->shape);
}

static void expand_fuzz(gg_fuzz *f) {
    enum { FULL, ONES, NEW_AXIS, SHORT };
    gg_shape y = gg_pick_shape(f, 0, 5),
             x = f->source ? y : gg_pick_broadcast(f, "shape of input", y), asked = {0};
    int form = gg_pick_index(
        f, "target", "in full|1 for a size that stays|with a new axis|without the first axis");
    if (form == NEW_AXIS)
        asked.dim[asked.rank++] = gg_pick_size(f, "new axis");
    for (int axis = form == SHORT; axis < y.rank; axis++) {
        int own = axis - (y.rank - x.rank);
        asked.dim[asked.rank++] =
            form == ONES && own >= 0 && x.dim[own] == y.dim[axis] ? 1 : y.dim[axis];
    }
    gg_fuzz_any_input(f, "input", x);
    gg_fuzz_ints(f, "shape", asked.dim, asked.rank);
}

const gg_op gg_op_expand = {
    .name = "Expand",
    .versions = {8, 13},
    .types = GG_ALL_TYPES,
    .inputs = {{"input", GG_T}, {"shape", GG_INDEX | GG_SHAPING}},
    .shape = expand_shape,
    .forward = expand_forward,
    .gradient = expand_gradient,
    .bound = gg_bound_exact,
    .fuzz = expand_fuzz,
};
