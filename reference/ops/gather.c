// Gather, GatherElements and GatherND. Each gradient is a scatter that adds, since an index may
// come more than once.
#include "reference/kernels/fuzz_places.h"
#include "reference/kernels/indexing.h"
#include "reference/kernels/kit.h"

#define GATHER                                                                                     \
    .types = GG_ALL_TYPES, .inputs = {{"data", GG_T}, {"indices", GG_INDEX}},                      \
    .bound = gg_bound_exact

// y[a..., i..., b...] = data[a..., indices[i...], b...]
static gg_status gather_shape(gg_call *call) {
    const gg_shape *data = &call->in[0]->shape, *indices = &call->in[1]->shape;
    int *axis = GG_PLAN(call, int);
    GG_TRY(gg_axis(gg_int(call, "axis"), data->rank, axis));
    gg_shape shape = *data;
    shape.rank = *axis;
    for (int i = 0; i < indices->rank; i++)
        GG_TRY(gg_shape_append(&shape, indices->dim[i]));
    for (int i = *axis + 1; i < data->rank; i++)
        GG_TRY(gg_shape_append(&shape, data->dim[i]));
    gg_set_output(call, 0, call->in[0]->type, &shape);
    return GG_OK;
}

static gg_status gather_forward(gg_call *call) {
    const int *axis = call->plan;
    return gg_take_slices(call->arena, call->in[0], &call->in[0]->shape, *axis,
                          gg_int_list(call, "indices"), call->out[0]);
}

static void gather_gradient(gg_builder *b, gg_backward *g) {
    const int *axis = g->call->plan;
    g->dx[0] = gg_take_slices_gradient(b, g->dy[0], &g->x[0]->shape, *axis, g->x[1]);
}

static void gather_label(const gg_call *call, gg_axis_labels labels) {
    int axis = *(const int *)call->plan, after = axis + call->in[1]->shape.rank;
    for (int place = 0; place < call->out[0]->shape.rank; place++) {
        int *source = place < axis    ? &labels.in[0].of[place]
                      : place < after ? &labels.in[1].of[place - axis]
                                      : &labels.in[0].of[place - after + axis + 1];
        *source = labels.out[0].of[place] = place + 1;
    }
}

static void gather_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 1, 4);
    int axis = gg_fuzz_axis(f, shape.rank);
    gg_fuzz_any_input(f, "data", shape);
    gg_fuzz_indices(f, "indices", gg_pick_list_shape(f), shape.dim[axis], f->version >= 11);
}

const gg_op gg_op_gather = {
    .name = "Gather",
    .versions = {1, 11, 13},
    .attributes = {{"axis", GG_INT}},
    .shape = gather_shape,
    .forward = gather_forward,
    .gradient = gather_gradient,
    .label = gather_label,
    GATHER,
    .fuzz = gather_fuzz,
};

// y[i, j] = data[i, indices[i, j]], for axis 1
static gg_status gather_elements_shape(gg_call *call) {
    int *axis = GG_PLAN(call, int);
    GG_TRY(gg_axis(gg_int(call, "axis"), call->in[0]->shape.rank, axis));
    GG_TRY(gg_check_element_indices(&call->in[0]->shape, *axis, &call->in[1]->shape));
    gg_set_output(call, 0, call->in[0]->type, &call->in[1]->shape);
    return GG_OK;
}

static gg_status gather_elements_forward(gg_call *call) {
    const int *axis = call->plan;
    gg_runs runs;
    GG_TRY(gg_runs_of_elements(call->arena, &call->in[0]->shape, *axis, call->in[1], &runs));
    gg_copy_runs(call->in[0], &runs, call->out[0]);
    return GG_OK;
}

static void gather_elements_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_scatter_sum(b, "ScatterElements", gg_same(g->call, "axis"), &g->x[0]->shape,
                              g->x[1], g->dy[0]);
}

static void gather_elements_fuzz(gg_fuzz *f) {
    gg_fuzz_element_indices(f, &gg_fuzz_any_input(f, "data", gg_pick_shape(f, 1, 5))->shape, false);
}

const gg_op gg_op_gather_elements = {
    .name = "GatherElements",
    .versions = {11, 13},
    .attributes = {{"axis", GG_INT}},
    .shape = gather_elements_shape,
    .forward = gather_elements_forward,
    .gradient = gather_elements_gradient,
    GATHER,
    .fuzz = gather_elements_fuzz,
};

// y[batch..., i..., rest...] = data[batch..., indices[batch..., i..., :], rest...]
static gg_status gather_nd_shape(gg_call *call) {
    gg_shape shape;
    GG_TRY(gg_tuple_listing_shape(&call->in[0]->shape, gg_int(call, "batch_dims"),
                                  &call->in[1]->shape, &shape));
    gg_set_output(call, 0, call->in[0]->type, &shape);
    return GG_OK;
}

static gg_status gather_nd_forward(gg_call *call) {
    gg_runs runs;
    GG_TRY(gg_runs_of_tuples(call->arena, &call->in[0]->shape, (int)gg_int(call, "batch_dims"),
                             call->in[1], &runs));
    gg_copy_runs(call->in[0], &runs, call->out[0]);
    return GG_OK;
}

// ScatterND has no batch axes, so each tuple gets its batch's coordinates in front.
static void gather_nd_gradient(gg_builder *b, gg_backward *g) {
    int batch_axes = (int)gg_int(g->call, "batch_dims"), last = g->x[1]->shape.rank - 1;
    gg_shape column = g->x[1]->shape;
    column.dim[last] = 1;
    gg_value *parts[GG_MAX_RANK];
    for (int axis = 0; axis < batch_axes; axis++)
        parts[axis] = gg_expand(b, gg_progression(b, 0, 1, column.dim[axis], last - axis), &column);
    parts[batch_axes] = gg_cast(b, g->x[1], GG_INT64);
    gg_value *tuples = gg_concat(b, (gg_values){parts, batch_axes + 1}, last);
    g->dx[0] = gg_scatter_sum(b, "ScatterND", (gg_attribute){0}, &g->x[0]->shape, tuples, g->dy[0]);
}

static void gather_nd_fuzz(gg_fuzz *f) {
    gg_fuzz_tuple_indices(f, &gg_fuzz_any_input(f, "data", gg_pick_shape(f, 1, 5))->shape, false);
}

const gg_op gg_op_gather_nd = {
    .name = "GatherND",
    .versions = {11, 12, 13, 29},
    .attributes = {{"batch_dims", GG_INT, .since = 12}},
    .shape = gather_nd_shape,
    .forward = gather_nd_forward,
    .gradient = gather_nd_gradient,
    GATHER,
    .fuzz = gather_nd_fuzz,
};
