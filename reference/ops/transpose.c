// Transpose: axis i of the output is axis perm[i] of the input. The default reverses them.
#include "reference/kernels/fuzz_places.h"
#include "reference/kernels/kit.h"

typedef struct {
    int perm[GG_MAX_RANK];
} transpose_plan;

static gg_status transpose_shape(gg_call *call) {
    transpose_plan *plan = GG_PLAN(call, transpose_plan);
    const gg_shape *x = &call->in[0]->shape;
    gg_ints perm = gg_int_list(call, "perm");
    GG_REQUIRE(!perm.given || perm.count == x->rank,
               "perm has %" PRId64 " axes, but the input has rank %d", perm.count, x->rank);
    unsigned listed;
    GG_TRY_AT(gg_axes(perm, x->rank, &listed), "perm");
    gg_shape shape = {.rank = x->rank};
    for (int axis = 0; axis < x->rank; axis++) {
        GG_TRY(gg_axis(perm.given ? perm.at[axis] : -1 - axis, x->rank, &plan->perm[axis]));
        shape.dim[axis] = x->dim[plan->perm[axis]];
    }
    gg_set_output(call, 0, call->in[0]->type, &shape);
    return GG_OK;
}

static gg_status transpose_forward(gg_call *call) {
    const transpose_plan *plan = call->plan;
    const gg_tensor *x = call->in[0];
    int64_t own[GG_MAX_RANK], strides[GG_MAX_RANK];
    gg_shape_strides(&x->shape, own);
    for (int axis = 0; axis < x->shape.rank; axis++)
        strides[axis] = own[plan->perm[axis]];
    gg_copy_strided(x, 0, strides, &call->out[0]->shape, call->out[0]);
    return GG_OK;
}

static void transpose_gradient(gg_builder *b, gg_backward *g) {
    const transpose_plan *plan = g->call->plan;
    int64_t inverse[GG_MAX_RANK] = {0};
    for (int axis = 0; axis < g->x[0]->shape.rank; axis++)
        inverse[plan->perm[axis]] = axis;
    g->dx[0] = gg_transpose(b, g->dy[0], inverse);
}

static void transpose_label(const gg_call *call, gg_axis_labels labels) {
    const transpose_plan *plan = call->plan;
    for (int axis = 0; axis < call->in[0]->shape.rank; axis++)
        labels.in[0].of[plan->perm[axis]] = labels.out[0].of[axis] = axis + 1;
}

static void move_axis(int64_t *perm, int from, int to) {
    for (int step = to > from ? 1 : -1; from != to; from += step) {
        int64_t moved = perm[from];
        perm[from] = perm[from + step];
        perm[from + step] = moved;
    }
}

static void transpose_fuzz(gg_fuzz *f) {
    enum { DEFAULT, IDENTITY, LAST_TWO, ANY, HEADS, CHANNELS_LAST, CHANNELS_FIRST };
    static const char *const options[] = {
        "default", "default|identity", "default|identity|last two swapped",
        "default|identity|last two swapped|any|last axis kept|channels last|channels first"};
    gg_shape shape = gg_pick_shape(f, 0, 6);
    int last = shape.rank - 1, form = gg_pick_index(f, "perm", options[MIN(shape.rank, 3)]);
    int64_t perm[GG_MAX_RANK];
    for (int axis = 0; axis <= last; axis++)
        perm[axis] = axis;
    if (form == ANY)
        gg_fuzz_shuffle(f, "perm", shape.rank, perm);
    else if (form == LAST_TWO || form == HEADS)
        move_axis(perm, last - (form == HEADS), last - (form == HEADS) - 1);
    else if (form >= CHANNELS_LAST)
        move_axis(perm, form == CHANNELS_LAST ? 1 : last, form == CHANNELS_LAST ? last : 1);
    gg_fuzz_any_input(f, "data", shape);
    if (form != DEFAULT)
        gg_fuzz_ints(f, "perm", perm, shape.rank);
}

const gg_op gg_op_transpose = {
    .name = "Transpose",
    .versions = {1, 13, 21, 23, 24, 25},
    .types = GG_ALL_TYPES,
    .inputs = {{"data", GG_T}},
    .attributes = {{"perm", GG_INT_LIST}},
    .shape = transpose_shape,
    .forward = transpose_forward,
    .gradient = transpose_gradient,
    .bound = gg_bound_exact,
    .label = transpose_label,
    .fuzz = transpose_fuzz,
    .fuzz_types = GG_MOVED_TYPES,
};
