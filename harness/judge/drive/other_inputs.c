// They are made from the case's own elements, so that they stay in its domain wherever those came
// from: a fill, a file or a recording.
#include "harness/judge/drive/other_inputs.h"

typedef struct {
    enum { SAME_SIZES, ALL_LARGER, LARGER_BATCH, EMPTY_BATCH } sizes;
    bool moves_integers;
} variation;

// Along an axis that has grown, the elements repeat.
static gg_tensor *resized(gg_arena *arena, const gg_tensor *x, const gg_shape *shape, int shift) {
    gg_tensor *y;
    if (gg_tensor_create_in(arena, x->type, shape, &y) != GG_OK)
        return NULL;
    bool is_same = gg_shape_equal(&x->shape, shape);
    for (int64_t i = 0; x->count && i < y->count; i++) {
        int64_t from = is_same ? i : 0;
        gg_shape place = is_same ? GG_SCALAR_SHAPE : gg_shape_locate(shape, i);
        for (int axis = 0; axis < place.rank; axis++)
            from = from * x->shape.dim[axis] + place.dim[axis] % x->shape.dim[axis];
        y->elements[i] = gg_tensor_element(x, (from + shift) % x->count);
    }
    return y;
}

// The same elements one place on, and floats halved. NULL for want of memory.
static gg_tensor *other_elements(gg_arena *arena, const gg_tensor *tensor, const gg_shape *shape) {
    gg_tensor *other = resized(arena, tensor, shape, 1);
    for (int64_t i = 0; other && gg_is_real(other->type) && i < other->count; i++)
        other->real[i] = gg_round(other->type, other->real[i] / 2);
    return other;
}

gg_status gg_try_as_it_failed(gg_arena *arena, const gg_passes *passes, gg_model_call *call) {
    if (!passes->needs_history)
        return gg_try_model(arena, passes, call);
    gg_model_call earlier = *call;
    gg_tensor **others = GG_NEW(arena, gg_tensor *, call->model->graph.input_count);
    for (int i = 0; i < call->model->graph.input_count; i++) {
        gg_tensor *own = call->inputs[i];
        others[i] = gg_is_real(own->type) ? other_elements(arena, own, &own->shape) : NULL;
        others[i] = others[i] ? others[i] : own;
    }
    earlier.inputs = others;
    earlier.keeps_session = call->reuses_session = true;
    return gg_try_model(arena, passes, &earlier) == GG_OK ? gg_try_model(arena, passes, call)
                                                          : GG_UNSUPPORTED;
}

static bool is_free(const gg_port *port, int axis) {
    return port->has_shape && axis < port->shape.rank && port->shape.dim[axis] < 0;
}

// The batch is the first axis of the first input where that is free, and all of its name.
static bool is_batch(const gg_graph *graph, const gg_port *port, int axis) {
    const gg_port *first = graph->inputs;
    while (first < graph->inputs + graph->input_count && !is_free(first, 0))
        first++;
    if (first == graph->inputs + graph->input_count)
        return false;
    return first->symbols[0] && port->symbols[axis]
               ? gg_equal(first->symbols[0], port->symbols[axis])
               : axis == 0;
}

static gg_shape varied_shape(const gg_graph *graph, int input, gg_shape shape, variation how) {
    const gg_port *port = &graph->inputs[input];
    for (int axis = 0; how.sizes != SAME_SIZES && axis < shape.rank; axis++)
        if (is_free(port, axis) && (how.sizes == ALL_LARGER || is_batch(graph, port, axis)))
            shape.dim[axis] = how.sizes == EMPTY_BATCH ? 0 : shape.dim[axis] + 1;
    return shape;
}

static bool fits_outputs(const gg_graph *graph, const gg_traced_case *traced) {
    bool fits = traced->outputs.count == graph->output_count;
    for (int i = 0; fits && i < graph->output_count; i++) {
        const gg_shape *declared = &graph->outputs[i].shape,
                       *shape = &traced->outputs.values[i]->shape;
        fits = declared->rank == shape->rank;
        for (int axis = 0; fits && axis < shape->rank; axis++)
            fits = declared->dim[axis] < 0 || declared->dim[axis] == shape->dim[axis];
    }
    return fits;
}

// An input that is itself a shape or an axis stays as it is.
static const gg_traced_case *trace_varied(const gg_passes *passes, variation how) {
    gg_arena *arena = passes->run->arena;
    const gg_traced_case *own = passes->run->traced;
    const gg_graph *graph = &passes->forward.production.model.graph;
    if (how.sizes != SAME_SIZES && !gg_has_free_sizes(graph))
        return NULL;
    gg_data *data = GG_NEW(arena, gg_data, 1);
    data->inputs = GG_NEW(arena, gg_datum, graph->input_count);
    bool is_resized = false;
    for (int i = 0; i < graph->input_count; i++) {
        const gg_value *value = own->inputs.values[i];
        gg_shape shape = varied_shape(graph, i, value->shape, how);
        gg_tensor *tensor = value->known ? value->given
                            : how.moves_integers || gg_is_real(value->type)
                                ? other_elements(arena, value->given, &shape)
                                : resized(arena, value->given, &shape, 0);
        if (!tensor)
            return NULL;
        is_resized |= !gg_shape_equal(&tensor->shape, &value->shape);
        data->inputs[i] = gg_datum_of(arena, tensor);
    }
    gg_loaded_case *loaded = gg_arena_copy(arena, own->loaded, 1, sizeof *loaded);
    loaded->data_sets = data;
    loaded->differentiated = (gg_strings){0};
    loaded->loss = (gg_loss){0};
    gg_traced_case *traced = GG_NEW(arena, gg_traced_case, 1);
    gg_trace_options options = {.claims = gg_device_claims, .context = passes->device};
    return is_resized == (how.sizes != SAME_SIZES) &&
                   gg_trace_case(arena, loaded, &options, traced) == GG_OK &&
                   fits_outputs(graph, traced)
               ? traced
               : NULL;
}

const gg_traced_case *gg_trace_other_inputs(const gg_passes *passes) {
    static const variation choices[] = {
        {ALL_LARGER, true}, {LARGER_BATCH, true}, {SAME_SIZES, true}, {SAME_SIZES, false}};
    const gg_traced_case *traced = NULL;
    for (int i = 0; i < GG_COUNT(choices) && !traced; i++)
        traced = trace_varied(passes, choices[i]);
    return traced;
}

const gg_traced_case *gg_trace_empty_batch(const gg_passes *passes) {
    return trace_varied(passes, (variation){EMPTY_BATCH});
}
