// AffineGrid: grid[n, p] = theta[n] (x, y[, z], 1), for evenly spaced positions from -1 to 1.
#include "reference/kernels/fuzz_windows.h"
#include "reference/kernels/gemm.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/window.h"

static gg_status affine_grid_shape(gg_call *call) {
    const gg_shape *theta = &call->in[0]->shape;
    gg_shape size, *image = GG_PLAN(call, gg_shape);
    GG_TRY(gg_shape_from(call->in[1]->integer, call->in[1]->count, &size));
    int rank = size.rank - 2;
    GG_REQUIRE((rank == 2 || rank == 3) &&
                   gg_shape_equal(theta, &GG_SHAPE(size.dim[0], rank, rank + 1)),
               "theta %s does not fit the size %s: it must be [N,2,3] or [N,3,4]",
               GG_SHAPE_TEXT(theta), GG_SHAPE_TEXT(&size));
    *image = gg_spatial_shape(&size);
    gg_shape grid = size;
    for (int axis = 0; axis < rank; axis++)
        grid.dim[axis + 1] = image->dim[axis];
    grid.dim[rank + 1] = rank;
    gg_set_output(call, 0, call->in[0]->type, &grid);
    return GG_OK;
}

// [points, rank + 1]. As in PyTorch, a single cell is at 0.
static gg_status list_positions(const gg_call *call, gg_dtype type, gg_tensor **positions) {
    const gg_shape *image = call->plan;
    int64_t points = gg_shape_count(image), aligned = gg_int(call, "align_corners") != 0;
    GG_TRY(gg_tensor_create_in(call->arena, type, &GG_SHAPE(points, image->rank + 1), positions));
    double *next = (*positions)->real;
    for (int64_t p = 0; p < points; p++) {
        gg_shape at = gg_shape_locate(image, p);
        for (int axis = image->rank - 1; axis >= 0; axis--)
            *next++ = (double)(2 * at.dim[axis] + 1 - image->dim[axis]) /
                      (double)MAX(image->dim[axis] - aligned, 1);
        *next++ = 1;
    }
    return GG_OK;
}

static gg_status affine_grid_forward(gg_call *call) {
    gg_tensor *positions;
    GG_TRY(list_positions(call, GG_FLOAT64, &positions));
    int64_t points = positions->shape.dim[0], depth = positions->shape.dim[1], rank = depth - 1;
    for (int64_t n = 0; n < call->in[0]->shape.dim[0]; n++)
        GG_TRY(gg_gemm(&(gg_product){points,
                                     rank,
                                     depth,
                                     {positions->real, depth, 1},
                                     {call->in[0]->real + n * rank * depth, 1, depth},
                                     call->out[0]->real + n * points * rank,
                                     rank}));
    return GG_OK;
}

// A position is off by u however small it is. The corners of a single cell cannot both be aligned,
// and kernels put it at 0 or at -1.
static gg_status affine_grid_bound(const gg_call *call, gg_tensor **scale) {
    const gg_shape *image = call->plan;
    int64_t rank = image->rank, per_image = gg_shape_count(image) * rank;
    bool aligned = gg_int(call, "align_corners");
    for (int64_t i = 0; i < scale[0]->count; i++) {
        const double *row = call->in[0]->real + (i / per_image * rank + i % rank) * (rank + 1);
        for (int64_t k = 0; k <= rank; k++) {
            bool open = aligned && k < rank && image->dim[rank - 1 - k] == 1 && row[k] != 0;
            scale[0]->real[i] += open ? INFINITY : gg_finite_magnitude(row[k]);
        }
    }
    return GG_OK;
}

// dtheta[n] = dgrid[n]^T positions
static void affine_grid_gradient(gg_builder *b, gg_backward *g) {
    const gg_shape *image = g->call->plan;
    gg_shape listed = GG_SHAPE(g->x[0]->shape.dim[0], gg_shape_count(image), image->rank);
    gg_value *dy = gg_swap_axes(b, gg_reshape(b, gg_widen(b, g->dy[0]), &listed), 1, 2);
    gg_tensor *positions;
    gg_builder_fail(b, list_positions(g->call, dy->type, &positions));
    if (b->status == GG_OK)
        gg_set_gradient(b, g, 0, gg_binary(b, "MatMul", dy, gg_constant(b, positions)));
}

// The corners of a single cell cannot both be aligned.
static void affine_grid_fuzz(gg_fuzz *f) {
    gg_shape size = gg_pick_image(f, "2|3");
    for (int axis = 2; axis < size.rank; axis++)
        if (size.dim[axis] == 1)
            gg_fuzz_omit(f, "align_corners");
    gg_fuzz_input(f, "theta", GG_SHAPE(size.dim[0], size.rank - 2, size.rank - 1),
                  &gg_moderate_values);
    gg_fuzz_ints(f, "size", size.dim, size.rank);
    gg_fuzz_spend(f, 64 * (double)gg_shape_span(&size, 2, size.rank));
}

const gg_op gg_op_affine_grid = {
    .name = "AffineGrid",
    .versions = {20},
    .types = GG_FLOATS,
    .inputs = {{"theta", GG_T}, {"size", GG_INDEX | GG_SHAPING}},
    .attributes = {{"align_corners", GG_INT}},
    .shape = affine_grid_shape,
    .forward = affine_grid_forward,
    .gradient = affine_grid_gradient,
    .bound = affine_grid_bound,
    .fuzz = affine_grid_fuzz,
};
