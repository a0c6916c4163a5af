// Operators whose output is a strided view of their input, packed.
#include "cpu/movement/movement.h"

static void transpose_forward(gg_cpu_call *call) {
    const gg_cpu_array *x = gg_cpu_raw(call, 0), *perm = gg_cpu_integers(call, "perm", -1);
    int32_t rank = x->shape.rank, order[GG_CPU_MAX_RANK] = {0};
    gg_cpu_require(call,
                   !perm || (perm->count == rank &&
                             gg_cpu_axis_set(call, perm, rank) == gg_cpu_axis_range(0, rank)),
                   "perm must name each of the %d axes once", rank);
    for (int32_t axis = 0; axis < rank; axis++)
        order[axis] =
            perm ? gg_cpu_axis(call, ((int64_t *)perm->data)[axis], rank) : rank - 1 - axis;
    gg_cpu_emit(call, 0, gg_cpu_permute(call, x, order));
}

static void expand_forward(gg_cpu_call *call) {
    const gg_cpu_array *x = gg_cpu_raw(call, 0);
    gg_cpu_shape asked = gg_cpu_shape_in(call, 1),
                 shape = gg_cpu_broadcast_shape(call, &x->shape, &asked);
    gg_cpu_emit(call, 0, gg_cpu_broadcast(call, x, &shape));
}

// Each axis is preceded by one of size 1, which is broadcast to the number of repeats.
static void tile_forward(gg_cpu_call *call) {
    const gg_cpu_array *x = gg_cpu_raw(call, 0);
    gg_cpu_shape repeats = gg_cpu_shape_in(call, 1), once = {0}, many = {0}, shape = x->shape;
    gg_cpu_require(call, repeats.rank == shape.rank, "%d repeats for %d axes", repeats.rank,
                   shape.rank);
    for (int32_t axis = 0; axis < shape.rank; axis++) {
        gg_cpu_append(call, &once, 2, (int64_t[]){1, shape.size[axis]});
        gg_cpu_append(call, &many, 2, (int64_t[]){repeats.size[axis], shape.size[axis]});
    }
    const gg_cpu_array *tiled = gg_cpu_broadcast(call, gg_cpu_reshape(call, x, once), &many);
    for (int32_t axis = 0; axis < shape.rank; axis++)
        shape.size[axis] *= repeats.size[axis];
    gg_cpu_emit_as(call, 0, tiled, shape);
}

static const gg_cpu_array *slice_axis(gg_cpu_call *call, const gg_cpu_array *x, int32_t axis,
                                      int64_t start, int64_t end, int64_t step) {
    gg_cpu_require(call, step != 0, "a step cannot be 0");
    int64_t size = x->shape.size[axis], back = step < 0;
    step = gg_cpu_clamp(step, -size - 1, size + 1);
    start = gg_cpu_clamp(start < 0 ? start + size : start, 0, size - back);
    end = gg_cpu_clamp(end < 0 ? end + size : end, -back, size - back);
    int64_t count = (end - start + step + (back ? 1 : -1)) / step;
    if (count <= 0)
        return gg_cpu_narrow(call, x, axis, 0, 0);
    gg_cpu_array *part = gg_cpu_narrow(call, x, axis, start, 1);
    part->shape.size[axis] = count;
    part->count *= count;
    part->strides[axis] *= step;
    return part;
}

static void slice_forward(gg_cpu_call *call) {
    const gg_cpu_array *x = gg_cpu_raw(call, 0);
    const gg_cpu_array *starts = gg_cpu_integers(call, "starts", 1),
                       *ends = gg_cpu_integers(call, "ends", 2);
    const gg_cpu_array *axes = gg_cpu_integers(call, "axes", 3),
                       *steps = gg_cpu_integers(call, NULL, 4);
    gg_cpu_require(call,
                   starts && ends && ends->count == starts->count &&
                       (!axes || axes->count == starts->count) &&
                       (!steps || steps->count == starts->count),
                   "starts, ends, axes and steps must have one length");
    for (int64_t i = 0; i < starts->count; i++)
        x = slice_axis(call, x,
                       gg_cpu_axis(call, axes ? ((int64_t *)axes->data)[i] : i, x->shape.rank),
                       ((int64_t *)starts->data)[i], ((int64_t *)ends->data)[i],
                       steps ? ((int64_t *)steps->data)[i] : 1);
    gg_cpu_emit(call, 0, x);
}

static int64_t block_size(gg_cpu_call *call, const gg_cpu_array *x) {
    int64_t block = gg_backend_int(call->node, "blocksize", 0);
    gg_cpu_require(call, x->shape.rank == 4 && block > 0 && block <= INT32_MAX,
                   "rank %d and blocksize %" PRId64 ": they must be 4 and positive", x->shape.rank,
                   block);
    return block;
}

static bool knows_depth_mode(const gg_backend_node *node) {
    return gg_cpu_choice(node, "mode", "DCR CRD") >= 0;
}

static void depth_to_space_forward(gg_cpu_call *call) {
    const gg_cpu_array *x = gg_cpu_raw(call, 0);
    int64_t b = block_size(call, x), n = x->shape.size[0], c = x->shape.size[1] / (b * b);
    int64_t h = x->shape.size[2], w = x->shape.size[3];
    if (gg_cpu_choice(call->node, "mode", "DCR CRD") == 0)
        x = gg_cpu_permute(call, gg_cpu_reshape(call, x, (gg_cpu_shape){6, {n, b, b, c, h, w}}),
                           (int32_t[]){0, 3, 4, 1, 5, 2});
    else
        x = gg_cpu_permute(call, gg_cpu_reshape(call, x, (gg_cpu_shape){6, {n, c, b, b, h, w}}),
                           (int32_t[]){0, 1, 4, 2, 5, 3});
    gg_cpu_emit_as(call, 0, x, (gg_cpu_shape){4, {n, c, h * b, w * b}});
}

static void space_to_depth_forward(gg_cpu_call *call) {
    const gg_cpu_array *x = gg_cpu_raw(call, 0);
    int64_t b = block_size(call, x), n = x->shape.size[0], c = x->shape.size[1];
    int64_t h = x->shape.size[2] / b, w = x->shape.size[3] / b;
    x = gg_cpu_permute(call, gg_cpu_reshape(call, x, (gg_cpu_shape){6, {n, c, h, b, w, b}}),
                       (int32_t[]){0, 3, 5, 1, 2, 4});
    gg_cpu_emit_as(call, 0, x, (gg_cpu_shape){4, {n, c * b * b, h, w}});
}

const gg_cpu_op gg_cpu_layout_ops[] = {
    {"Transpose", 1, transpose_forward, .buffers = GG_BACKEND_STRIDED, .attributes = "perm",
     .any_type = true},
    {"Expand", 8, expand_forward, .any_type = true},
    {"Tile", 6, tile_forward, .any_type = true},
    {"Slice", 1, slice_forward, .attributes = "starts ends axes", .any_type = true},
    {"DepthToSpace", 1, depth_to_space_forward, .attributes = "blocksize mode",
     .accepts = knows_depth_mode, .any_type = true},
    {"SpaceToDepth", 1, space_to_depth_forward, .attributes = "blocksize", .any_type = true},
    {0},
};
