// Tile: repeats the whole input along each axis.
#include "reference/fuzz/operands.h"
#include "reference/kernels/indexing.h"
#include "reference/kernels/kit.h"

static gg_status tile_shape(gg_call *call) {
    gg_shape shape = call->in[0]->shape;
    gg_ints repeats = gg_int_list(call, "repeats");
    GG_REQUIRE(repeats.count == shape.rank,
               "there are %" PRId64 " repeats, but the input has rank %d", repeats.count,
               shape.rank);
    for (int axis = 0; axis < shape.rank; axis++)
        GG_REQUIRE(repeats.at[axis] >= 0 &&
                       !__builtin_mul_overflow(shape.dim[axis], repeats.at[axis], &shape.dim[axis]),
                   "axis %d cannot be repeated %" PRId64 " times", axis, repeats.at[axis]);
    gg_set_output(call, 0, call->in[0]->type, &shape);
    return GG_OK;
}

static int64_t tile_source(const gg_call *call, int axis, int64_t index) {
    return index % call->in[0]->shape.dim[axis];
}

static gg_status tile_forward(gg_call *call) {
    gg_copy_by_axis(call, tile_source, (gg_element){0});
    return GG_OK;
}

// The sum over the copies, an axis at a time, so that no rank is doubled.
static void tile_gradient(gg_builder *b, gg_backward *g) {
    gg_ints repeats = gg_int_list(g->call, "repeats");
    gg_value *dx = g->dy[0];
    gg_shape shape = dx->shape;
    if (!gg_shape_count(&shape)) {
        g->dx[0] = gg_zeros_like(b, g->x[0]);
        return;
    }
    for (int axis = 0; axis < shape.rank; axis++) {
        if (repeats.at[axis] == 1)
            continue;
        shape.dim[axis] = g->x[0]->shape.dim[axis];
        gg_shape copies = GG_SHAPE(gg_shape_span(&shape, 0, axis), repeats.at[axis],
                                   gg_shape_span(&shape, axis, shape.rank));
        dx = gg_reduce(b, "ReduceSum", gg_reshape(b, dx, &copies), gg_axis_range(1, 2));
    }
    g->dx[0] = gg_reshape(b, dx, &shape);
}

static void tile_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 1, 5);
    int64_t axes[GG_MAX_RANK], repeats[GG_MAX_RANK];
    for (int axis = 0; axis < shape.rank; axis++)
        repeats[axis] = 1;
    for (int i = 0, count = gg_pick_axes(f, "repeated axes", shape.rank, axes); i < count; i++)
        repeats[(axes[i] + shape.rank) % shape.rank] = i ? 2 + i % 2 : gg_pick_size(f, "repeats");
    gg_fuzz_any_input(f, "input", shape);
    gg_fuzz_ints(f, "repeats", repeats, shape.rank);
}

const gg_op gg_op_tile = {
    .name = "Tile",
    .versions = {6, 13},
    .types = GG_ALL_TYPES,
    .inputs = {{"input", GG_T}, {"repeats", GG_INDEX | GG_SHAPING}},
    .shape = tile_shape,
    .forward = tile_forward,
    .gradient = tile_gradient,
    .bound = gg_bound_exact,
    .fuzz = tile_fuzz,
};
