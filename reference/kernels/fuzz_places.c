// Axes, parts and indices for the operators that move elements.
#include "reference/kernels/fuzz_places.h"

#include "reference/kernels/walk.h"

#include <inttypes.h>
#include <sys/param.h>

const char *gg_choice_on_axis(gg_fuzz *f, const char *name, int axis, int rank) {
    return gg_format(f->arena, "%s on %s", name,
                     axis == rank - 1 ? "the last axis"
                     : axis           ? "a middle axis"
                                      : "the first axis");
}

int gg_fuzz_listed_axes(gg_fuzz *f, int rank, gg_dtype type, int axes[GG_MAX_RANK]) {
    int64_t spelt[GG_MAX_RANK];
    int count = gg_fuzz_has(f, "axes") ? gg_pick_axes(f, "axes", rank, spelt) : 0;
    if (count)
        gg_fuzz_ints(f, "axes", spelt, count)->type = type;
    for (int i = 0; i < (count ? count : rank); i++)
        axes[i] = count ? (int)(spelt[i] + rank) % rank : i;
    return count ? count : rank;
}

void gg_fuzz_shuffle(const gg_fuzz *f, const char *name, int count, int64_t *order) {
    for (int i = 0; i < count; i++) {
        int64_t other = gg_fuzz_random(f, name, i, 0, i);
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
}

int64_t *gg_pick_parts(gg_fuzz *f, int64_t whole, int64_t count) {
    enum { EVEN, ANY, SMALL_FIRST, EMPTY_FIRST };
    int form =
        gg_pick_index(f, "sizes of the parts", "even|any|1 but for the last|0 but for the last");
    int64_t *sizes = GG_NEW(f->arena, int64_t, count), left = whole;
    for (int64_t i = 0; i < count - 1; i++) {
        const int64_t wanted[] = {[EVEN] = whole / count,
                                  [ANY] = gg_fuzz_random(f, "part", i, 0, 2 * whole / count + 1),
                                  [SMALL_FIRST] = 1,
                                  [EMPTY_FIRST] = 0};
        left -= sizes[i] = MIN(wanted[form], left);
    }
    sizes[count - 1] = left;
    return sizes;
}

int64_t gg_pick_diagonal(gg_fuzz *f, const gg_shape *shape) {
    int64_t rows = shape->dim[shape->rank - 2], columns = shape->dim[shape->rank - 1];
    const int64_t diagonals[] = {0,
                                 1,
                                 -1,
                                 gg_fuzz_random(f, "k", -2, -rows, columns),
                                 columns - 1,
                                 1 - rows,
                                 columns,
                                 -rows,
                                 INT64_C(1) << 32,
                                 -(INT64_C(1) << 32)};
    return diagonals[gg_pick_index(f, "diagonal",
                                   "0|1|-1|any|the top corner|the bottom corner|above the "
                                   "matrix|below the matrix|2^32|-2^32")];
}

gg_shape gg_pick_list_shape(gg_fuzz *f) {
    gg_shape shape = {.rank = (int)gg_pick_int(f, "rank of the indices", "1|0|2|3")};
    for (int back = 1; back <= shape.rank; back++)
        shape.dim[shape.rank - back] = back == 1   ? gg_pick_size(f, "indices")
                                       : back == 2 ? gg_pick_size(f, "lists of indices")
                                                   : 2;
    return shape;
}

// Place i of a walk that visits each of `count` places once, since its stride is a larger prime.
static int64_t distinct_place(const gg_fuzz *f, int64_t walk, int64_t i, int64_t count) {
    const int64_t stride = 2147483647;
    return (gg_fuzz_random(f, "first place", walk, 0, count - 1) + i * stride) % count;
}

// Where no fill can say it. NULL if the case is refused, or else room for the elements.
static int64_t *room_for(gg_fuzz *f, const gg_shape *shape, int64_t places) {
    gg_builder_fail(&f->builder, gg_shape_check(shape));
    if (f->builder.status == GG_OK && !places && gg_shape_count(shape))
        gg_fuzz_refuse(f, "there is nothing to index");
    if (f->builder.status != GG_OK || !gg_fuzz_spend(f, 64 * (double)gg_shape_count(shape)))
        return NULL;
    return GG_NEW(f->arena, int64_t, gg_shape_count(shape) + 1);
}

static void distinct_elements(gg_fuzz *f, const gg_shape *shape, int axis, int64_t size) {
    gg_fuzz_tensor *indices = gg_fuzz_input(f, "indices", *shape, NULL);
    indices->type = gg_pick_type(f, "type of indices", GG_INDEX_TYPES);
    int64_t lowest = f->version >= 11 && gg_pick_flag(f, "negative indices") ? -size : 0;
    if (size && gg_shape_count(shape) <= size) {
        indices->fill = gg_format(f->arena, "{distinct: [%" PRId64 ", %" PRId64 "]}", lowest,
                                  lowest + size - 1);
        return;
    }
    int64_t *values = room_for(f, shape, size);
    gg_lanes lanes = gg_lanes_over(shape, axis, axis + 1);
    for (int64_t lane = 0; values && lane < lanes.count; lane++)
        for (int64_t i = 0; i < lanes.length; i++)
            values[gg_lane_start(lanes, lane) + i * lanes.step] =
                lowest + distinct_place(f, lane, i, size);
    if (values)
        gg_fuzz_hold_ints(f, indices, values);
}

gg_shape gg_fuzz_element_indices(gg_fuzz *f, const gg_shape *data, bool are_distinct) {
    int axis = gg_fuzz_axis(f, data->rank);
    gg_shape shape = *data;
    for (int other = 0; other < data->rank; other++)
        if (other != axis && gg_pick_flag(f, "indices smaller than the data"))
            shape.dim[other] = (shape.dim[other] + 1) / 2;
    shape.dim[axis] = gg_pick_size(f, "indices");
    if (are_distinct) {
        shape.dim[axis] = MIN(shape.dim[axis], data->dim[axis]);
        distinct_elements(f, &shape, axis, data->dim[axis]);
    } else {
        gg_fuzz_indices(f, "indices", shape, data->dim[axis], f->version >= 11);
    }
    return shape;
}

static void hold_tuples(gg_fuzz *f, gg_shape shape, const gg_shape *indexed, bool are_distinct) {
    enum { ANY, SAME, LAST };
    int form = are_distinct ? ANY : gg_pick_index(f, "tuples", "any|all the same|the last");
    bool are_negative = gg_pick_flag(f, "negative indices");
    int64_t places = gg_shape_count(indexed), *values = room_for(f, &shape, places);
    if (!values)
        return;
    for (int64_t i = 0, at = 0; at < gg_shape_count(&shape); i++) {
        int64_t place = are_distinct ? distinct_place(f, 0, i, places)
                        : form == LAST
                            ? places - 1
                            : gg_fuzz_random(f, "place", form == SAME ? 0 : i, 0, places - 1);
        gg_shape tuple = gg_shape_locate(indexed, place);
        for (int k = 0; k < tuple.rank; k++, at++)
            values[at] = tuple.dim[k] - (are_negative && at % 3 != 1 ? indexed->dim[k] : 0);
    }
    gg_fuzz_tensor *indices =
        gg_fuzz_hold_ints(f, gg_fuzz_input(f, "indices", shape, NULL), values);
    if (f->version >= 29)
        indices->type = gg_pick_type(f, "type of indices", GG_INDEX_TYPES);
}

gg_shape gg_fuzz_tuple_indices(gg_fuzz *f, const gg_shape *data, bool are_distinct) {
    int batch =
        gg_fuzz_has(f, "batch_dims") ? (int)gg_pick_within(f, "batch_dims", 0, data->rank - 1) : 0;
    if (batch)
        gg_fuzz_int(f, "batch_dims", batch);
    gg_shape indexed = {.rank = (int)gg_pick_within(f, "length of a tuple", 1, data->rank - batch)};
    for (int k = 0; k < indexed.rank; k++)
        indexed.dim[k] = data->dim[batch + k];
    gg_shape list = gg_pick_list_shape(f), listing = *data;
    listing.rank = batch;
    for (int64_t axis = 0, room = gg_shape_count(&indexed); axis < list.rank; axis++) {
        int64_t size = are_distinct ? MIN(list.dim[axis], room) : list.dim[axis];
        listing.dim[listing.rank++] = size;
        room /= MAX(size, 1);
    }
    gg_shape tuples = listing;
    tuples.dim[tuples.rank++] = indexed.rank;
    hold_tuples(f, tuples, &indexed, are_distinct);
    for (int axis = batch + indexed.rank; axis < data->rank; axis++)
        listing.dim[listing.rank++] = data->dim[axis];
    return listing;
}
