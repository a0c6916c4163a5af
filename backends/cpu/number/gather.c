// Gathers and scatters. Each first turns its indices into a selection: places in the data, where
// blocks of one length start. Moving the blocks, either way, is then the same for all.
#include "cpu/number.h"

typedef struct {
    gg_cpu_shape shape; // of all the blocks together
    int64_t count, length, *places;
} selection;

typedef struct {
    selection (*select)(gg_cpu_call *call, const gg_cpu_shape *data, const gg_cpu_array *indices);
} indexing;

static int64_t index_at(gg_cpu_call *call, const gg_cpu_array *indices, int64_t i, int64_t size) {
    int64_t index = ((const int64_t *)indices->data)[i];
    gg_cpu_require(call, index >= -size && index < size,
                   "index %" PRId64 " is outside an axis of %" PRId64, index, size);
    return index < 0 ? index + size : index;
}

// The blocks are the axes of the data from `first` on; `outer` is the shape of their places.
static selection new_selection(gg_cpu_call *call, gg_cpu_shape outer, const gg_cpu_shape *data,
                               int32_t first) {
    selection s = {outer, gg_cpu_count(call, &outer), gg_cpu_span(data, first, data->rank)};
    gg_cpu_append(call, &s.shape, data->rank - first, data->size + first);
    s.places = gg_cpu_scratch(call, s.count, sizeof *s.places);
    return s;
}

static selection select_slices(gg_cpu_call *call, const gg_cpu_shape *data,
                               const gg_cpu_array *indices) {
    int32_t axis = gg_cpu_axis(call, gg_backend_int(call->node, "axis", 0), data->rank);
    gg_cpu_shape outer = *data;
    outer.rank = axis;
    gg_cpu_append(call, &outer, indices->shape.rank, indices->shape.size);
    selection s = new_selection(call, outer, data, axis + 1);
    int64_t size = data->size[axis];
    for (int64_t i = 0; i < s.count; i++)
        s.places[i] =
            (i / indices->count * size + index_at(call, indices, i % indices->count, size)) *
            s.length;
    return s;
}

static selection select_elements(gg_cpu_call *call, const gg_cpu_shape *data,
                                 const gg_cpu_array *indices) {
    int32_t axis = gg_cpu_axis(call, gg_backend_int(call->node, "axis", 0), data->rank);
    const gg_cpu_shape *shape = &indices->shape;
    gg_cpu_require(call, shape->rank == data->rank, "indices of rank %d for data of rank %d",
                   shape->rank, data->rank);
    for (int32_t a = 0; a < data->rank; a++)
        gg_cpu_require(call, a == axis || shape->size[a] <= data->size[a],
                       "the indices are longer than the data along axis %d", a);
    selection s = new_selection(call, *shape, data, data->rank);
    for (int64_t i = 0; i < s.count; i++) {
        int64_t rest = i, stride = 1;
        s.places[i] = 0;
        for (int32_t a = data->rank - 1; a >= 0; a--) {
            s.places[i] += stride * (a == axis ? index_at(call, indices, i, data->size[a])
                                               : rest % shape->size[a]);
            rest /= shape->size[a];
            stride *= data->size[a];
        }
    }
    return s;
}

static selection select_tuples(gg_cpu_call *call, const gg_cpu_shape *data,
                               const gg_cpu_array *indices) {
    int64_t batch = gg_backend_int(call->node, "batch_dims", 0);
    gg_cpu_shape outer = indices->shape;
    gg_cpu_require(call, batch >= 0 && batch < outer.rank,
                   "batch_dims %" PRId64 " must be below the indices' rank", batch);
    int64_t depth = outer.size[--outer.rank];
    gg_cpu_require(call,
                   depth <= data->rank - batch &&
                       !memcmp(outer.size, data->size, (size_t)batch * sizeof *data->size),
                   "tuples of %" PRId64 " indices do not fit the data", depth);
    selection s = new_selection(call, outer, data, (int32_t)(batch + depth));
    int64_t per_batch = gg_cpu_span(&outer, (int32_t)batch, outer.rank);
    for (int64_t i = 0; i < s.count; i++) {
        int64_t place = i / per_batch;
        for (int64_t d = 0; d < depth; d++) {
            int64_t size = data->size[batch + d];
            place = place * size + index_at(call, indices, i * depth + d, size);
        }
        s.places[i] = place * s.length;
    }
    return s;
}

static selection select_blocks(gg_cpu_call *call) {
    const indexing *kind = call->op->detail;
    gg_cpu_shape data = gg_cpu_input_shape(call, 0);
    return kind->select(call, &data, gg_cpu_input_as(call, 1, GG_TYPE_INT64));
}

static void collect(const selection *s, number *blocks, const number *data) {
    for (int64_t i = 0; i < s->count; i++)
        memcpy(blocks + i * s->length, data + s->places[i], (size_t)s->length * sizeof *data);
}

static void spread(const selection *s, number *data, gg_cpu_binary *f, const number *blocks) {
    for (int64_t i = 0; i < s->count; i++)
        for (int64_t j = 0; j < s->length; j++)
            data[s->places[i] + j] = f(data[s->places[i] + j], blocks[i * s->length + j]);
}

static void gather_forward(gg_cpu_call *call) {
    selection s = select_blocks(call);
    collect(&s, gg_cpu_result(call, 0, s.shape)->data, gg_cpu_input(call, 0)->data);
}

static void gather_backward(gg_cpu_call *call) {
    selection s = select_blocks(call);
    const gg_cpu_array *dx = gg_cpu_zero(gg_cpu_gradient(call, 0));
    if (dx)
        spread(&s, dx->data, gg_cpu_plus,
               gg_cpu_reshape(call, gg_cpu_cotangent(call, 0), s.shape)->data);
}

static number replace(number old, number update) {
    (void)old;
    return update;
}

static int reduction(const gg_backend_node *node) {
    return gg_cpu_choice(node, "reduction", "none add mul max min");
}

static bool knows_reduction(const gg_backend_node *node) {
    return reduction(node) >= 0;
}

static void scatter_forward(gg_cpu_call *call) {
    static gg_cpu_binary *const reductions[] = {replace, gg_cpu_plus, gg_cpu_times, gg_cpu_larger,
                                                gg_cpu_smaller};
    selection s = select_blocks(call);
    const gg_cpu_array *x = gg_cpu_input(call, 0), *y = gg_cpu_result(call, 0, x->shape);
    gg_cpu_copy(call, y, x);
    spread(&s, y->data, reductions[reduction(call->node)],
           gg_cpu_reshape(call, gg_cpu_input(call, 2), s.shape)->data);
}

static bool is_linear(const gg_backend_node *node) {
    return reduction(node) <= 1;
}

// Each update gets the cotangent of its place. Data that was replaced gets none.
static void scatter_backward(gg_cpu_call *call) {
    selection s = select_blocks(call);
    const gg_cpu_array *dy = gg_cpu_cotangent(call, 0);
    const gg_cpu_array *dx = gg_cpu_gradient(call, 0), *dupdates = gg_cpu_gradient(call, 2);
    if (dupdates)
        collect(&s, gg_cpu_reshape(call, dupdates, s.shape)->data, dy->data);
    if (dx)
        gg_cpu_copy(call, dx, dy);
    if (dx && reduction(call->node) == 0)
        spread(&s, dx->data, replace, gg_cpu_zero(gg_cpu_new(call, call->type, s.shape))->data);
}

static const indexing slices = {select_slices}, elements = {select_elements},
                      tuples = {select_tuples};

const gg_cpu_op GG_TYPED(gg_cpu_gather_ops)[] = {
    {"Gather", 1, gather_forward, gather_backward, &slices, 0, "axis", .any_type = true},
    {"GatherElements", 11, gather_forward, gather_backward, &elements, 0, "axis", .any_type = true},
    {"GatherND", 11, gather_forward, gather_backward, &tuples, 0, "batch_dims", .any_type = true},
    {"Scatter", 9, scatter_forward, scatter_backward, &elements, 0, "axis"},
    {"ScatterElements", 11, scatter_forward, scatter_backward, &elements, 0, "axis reduction",
     .accepts = knows_reduction, .differentiates = is_linear},
    {"ScatterND", 11, scatter_forward, scatter_backward, &tuples, 0, "reduction",
     .accepts = knows_reduction, .differentiates = is_linear},
    {0},
};
