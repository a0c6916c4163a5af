// CenterCropPad: crops some axes to a size, or pads them with zeros, about their centre. Of an odd
// difference, the end takes the larger part.
#include "reference/kernels/fuzz_places.h"
#include "reference/kernels/kit.h"

static gg_status center_crop_pad_expand(gg_builder *b, gg_expansion *e) {
    const gg_shape *x = &e->x[0]->shape;
    gg_ints sizes = gg_int_list(e->call, "shape"), axes = gg_int_list(e->call, "axes");
    unsigned listed;
    GG_TRY(gg_axes(axes, x->rank, &listed));
    int64_t count = axes.given ? axes.count : x->rank, pads[2 * GG_MAX_RANK] = {0};
    GG_REQUIRE(sizes.count == count, "shape has %" PRId64 " sizes, but there are %" PRId64 " axes",
               sizes.count, count);
    for (int64_t i = 0; i < count; i++) {
        GG_REQUIRE(sizes.at[i] >= 0, "shape has the negative size %" PRId64, sizes.at[i]);
        int axis;
        GG_TRY(gg_axis(axes.given ? axes.at[i] : i, x->rank, &axis));
        int64_t growth = sizes.at[i] - x->dim[axis];
        pads[axis] = growth / 2;
        pads[x->rank + axis] = growth - growth / 2;
    }
    e->y[0] = gg_binary(b, "Pad", e->x[0], gg_int64s(b, pads, 2 * (int64_t)x->rank));
    return GG_OK;
}

static void center_crop_pad_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 1, 4);
    int axes[GG_MAX_RANK], count = gg_fuzz_listed_axes(f, shape.rank, GG_INT64, axes);
    int64_t sizes[GG_MAX_RANK];
    for (int i = 0; i < count; i++) {
        int64_t size = shape.dim[axes[i]];
        const int64_t options[] = {size,     size - 1, size + 1,     size - 2,
                                   size + 4, size / 2, 2 * size + 1, 1};
        int form = gg_pick_index(f, gg_choice_on_axis(f, "size", axes[i], shape.rank),
                                 "the same|one less|one more|two less|four more|half|over twice|1");
        sizes[i] = MAX(options[form], 1);
    }
    gg_fuzz_any_input(f, "input_data", shape);
    gg_dtype type = gg_pick_type(f, "type of shape", GG_INDEX_TYPES);
    gg_fuzz_ints(f, "shape", sizes, count)->type = type;
}

const gg_op gg_op_center_crop_pad = {
    .name = "CenterCropPad",
    .versions = {18},
    .types = GG_ALL_TYPES,
    .inputs = {{"input_data", GG_T}, {"shape", GG_INDEX | GG_SHAPING}},
    .attributes = {{"axes", GG_INT_LIST}},
    .expand = center_crop_pad_expand,
    .fuzz = center_crop_pad_fuzz,
};
