// TensorScatter: writes an update into a cache along its sequence axis, from write_indices[n] on in
// sample n. In mode "circular" it goes round to the start.
#include "reference/fuzz/operands.h"
#include "reference/kernels/indexing.h"
#include "reference/kernels/kit.h"

static gg_status check_shapes(const gg_expansion *e, int axis) {
    const gg_shape *cache = &e->x[0]->shape, *update = &e->x[1]->shape;
    GG_REQUIRE(axis > 0, "the sequence axis cannot be 0, which is the batch");
    gg_shape filled = *update;
    filled.dim[axis] = cache->dim[axis];
    GG_REQUIRE(gg_shape_equal(&filled, cache) && update->dim[axis] <= cache->dim[axis],
               "the update %s may differ from the cache %s only in being shorter along axis %d",
               GG_SHAPE_TEXT(update), GG_SHAPE_TEXT(cache), axis);
    GG_REQUIRE(!e->x[2] || gg_shape_equal(&e->x[2]->shape, &GG_SHAPE(cache->dim[0])),
               "write_indices has shape %s, but the batch has size %" PRId64,
               GG_SHAPE_TEXT(&e->x[2]->shape), cache->dim[0]);
    return GG_OK;
}

static gg_status tensor_scatter_expand(gg_builder *b, gg_expansion *e) {
    gg_value *cache = e->x[0], *update = e->x[1];
    int axis, rank = cache->shape.rank;
    GG_TRY(gg_axis(gg_int(e->call, "axis"), rank, &axis));
    GG_TRY(check_shapes(e, axis));
    gg_value *places = gg_progression(b, 0, 1, update->shape.dim[axis], rank - 1 - axis);
    if (e->x[2]) {
        gg_shape samples = cache->shape;
        for (int other = 1; other < rank; other++)
            samples.dim[other] = 1;
        places = gg_add(b, gg_reshape(b, gg_cast(b, e->x[2], GG_INT64), &samples), places);
        if (gg_is(e->call, "mode", "circular"))
            places = gg_binary(b, "Mod", places, GG_INT64S(b, cache->shape.dim[axis]));
    }
    places = gg_expand(b, places, &update->shape);
    e->y[0] = gg_emit(b, "ScatterElements", GG_IN(cache, places, update),
                      GG_WITH(GG_AN_INT("axis", axis)));
    return GG_OK;
}

static void tensor_scatter_fuzz(gg_fuzz *f) {
    gg_shape cache = gg_pick_filled_shape(f, 2, 5), update = cache;
    int axis = 1 + gg_pick_axis(f, "axis", cache.rank - 1);
    int64_t size = cache.dim[axis];
    update.dim[axis] = gg_pick_within(f, "new positions", 1, size);
    gg_fuzz_int(f, "axis", gg_spell_axis(f, axis, cache.rank));
    gg_fuzz_any_input(f, "past_cache", cache);
    gg_fuzz_any_input(f, "update", update);
    int64_t starts =
        gg_fuzz_attribute_is(f, "mode", "circular") ? 3 * size : size - update.dim[axis] + 1;
    if (gg_fuzz_wants(f, "write_indices"))
        gg_fuzz_indices(f, "write_indices", GG_SHAPE(cache.dim[0]), starts, false)->type = GG_INT64;
}

const gg_op gg_op_tensor_scatter = {
    .name = "TensorScatter",
    .versions = {24},
    .types = GG_ALL_TYPES,
    .inputs = {{"past_cache", GG_T}, {"update", GG_T}, {"write_indices", GG_INDEX | GG_OPTIONAL}},
    .attributes = {{"axis", GG_INT, -2}, {"mode", GG_TEXT, .choices = "linear|circular"}},
    .expand = tensor_scatter_expand,
    .fuzz = tensor_scatter_fuzz,
    .fuzz_types = GG_MOVED_TYPES & ~(GG_TYPE_BIT(GG_INT2) | GG_TYPE_BIT(GG_UINT2)),
};
