// DepthToSpace and SpaceToDepth: move square blocks of an image between its channels and its rows
// and columns.
#include "reference/fuzz/operands.h"
#include "reference/kernels/kit.h"

static gg_status read_block(const gg_expansion *e, int64_t *block) {
    GG_REQUIRE(e->x[0]->shape.rank == 4, "the input has shape %s, but must be [N,C,H,W]",
               GG_SHAPE_TEXT(&e->x[0]->shape));
    *block = gg_int(e->call, "blocksize");
    GG_REQUIRE(*block > 0 && *block <= INT32_MAX,
               "blocksize is %" PRId64 ", but must be from 1 to %d", *block, INT32_MAX);
    return GG_OK;
}

// Views x under six axes, permutes them, and merges them again in runs of these lengths.
static gg_status rearrange(gg_builder *b, gg_expansion *e, const gg_shape *view,
                           const int64_t *perm, const int lengths[4]) {
    GG_TRY(gg_shape_check(view));
    gg_value *moved = gg_transpose(b, gg_reshape(b, e->x[0], view), perm);
    gg_shape shape = {.rank = 4};
    for (int axis = 0, first = 0; axis < 4; first += lengths[axis++])
        shape.dim[axis] = gg_shape_span(&moved->shape, first, first + lengths[axis]);
    e->y[0] = gg_reshape(b, moved, &shape);
    return GG_OK;
}

// A channel is (row, column, depth) in mode DCR, and (depth, row, column) in CRD.
static gg_status depth_to_space_expand(gg_builder *b, gg_expansion *e) {
    int64_t block;
    GG_TRY(read_block(e, &block));
    const int64_t *x = e->x[0]->shape.dim;
    GG_REQUIRE(x[1] % (block * block) == 0,
               "%" PRId64 " channels are not a multiple of the square of blocksize %" PRId64, x[1],
               block);
    int64_t depth = x[1] / (block * block);
    const int lengths[] = {1, 1, 2, 2};
    if (gg_is(e->call, "mode", "CRD"))
        return rearrange(b, e, &GG_SHAPE(x[0], depth, block, block, x[2], x[3]),
                         (int64_t[]){0, 1, 4, 2, 5, 3}, lengths);
    return rearrange(b, e, &GG_SHAPE(x[0], block, block, depth, x[2], x[3]),
                     (int64_t[]){0, 3, 4, 1, 5, 2}, lengths);
}

// The picked sizes count blocks, along the channels or along the rows and columns.
static void fuzz_blocks(gg_fuzz *f, bool in_channels) {
    gg_shape shape = gg_pick_shape(f, 4, 4);
    int64_t block = gg_pick_int(f, "blocksize", "2|1|3|4|5|8|16");
    for (int i = 0; i < 2 && !f->source; i++)
        shape.dim[in_channels ? 1 : 2 + i] *= block;
    gg_fuzz_any_input(f, "input", shape);
    gg_fuzz_int(f, "blocksize", block);
}

static void depth_to_space_fuzz(gg_fuzz *f) {
    fuzz_blocks(f, true);
}

const gg_op gg_op_depth_to_space = {
    .name = "DepthToSpace",
    .versions = {1, 11, 13, 28},
    .types = GG_ALL_TYPES,
    .inputs = {{"input", GG_T}},
    .attributes = {{"blocksize", GG_INT, .required = true},
                   {"mode", GG_TEXT, .choices = "DCR|CRD", .since = 11}},
    .expand = depth_to_space_expand,
    .fuzz = depth_to_space_fuzz,
};

// The inverse, in either mode.
static gg_status space_to_depth_expand(gg_builder *b, gg_expansion *e) {
    int64_t block;
    GG_TRY(read_block(e, &block));
    const int64_t *x = e->x[0]->shape.dim;
    GG_REQUIRE(x[2] % block == 0 && x[3] % block == 0,
               "the height and width of %s must be multiples of blocksize %" PRId64,
               GG_SHAPE_TEXT(&e->x[0]->shape), block);
    return rearrange(b, e, &GG_SHAPE(x[0], x[1], x[2] / block, block, x[3] / block, block),
                     gg_is(e->call, "mode", "CRD") ? (int64_t[]){0, 1, 3, 5, 2, 4}
                                                   : (int64_t[]){0, 3, 5, 1, 2, 4},
                     (int[]){1, 3, 1, 1});
}

static void space_to_depth_fuzz(gg_fuzz *f) {
    fuzz_blocks(f, false);
}

const gg_op gg_op_space_to_depth = {
    .name = "SpaceToDepth",
    .versions = {1, 13, 28},
    .types = GG_ALL_TYPES,
    .inputs = {{"input", GG_T}},
    .attributes = {{"blocksize", GG_INT, .required = true},
                   {"mode", GG_TEXT, .choices = "DCR|CRD", .since = 28}},
    .expand = space_to_depth_expand,
    .fuzz = space_to_depth_fuzz,
};
