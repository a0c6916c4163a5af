// A greedy search for smaller shapes. It knows no operator: axes that must agree have the same
// size, so it cuts subsets of the axes of one size, and the shape rules refuse what does not fit.
#include "harness/judge/locate/shrink.h"

#include <sys/param.h>

enum { MOST_TRIES = 4000, MOST_AXES = 8 };

static int tensor_count(const gg_loaded_case *loaded) {
    return loaded->model.graph.input_count + loaded->model.graph.initializer_count;
}

static gg_tensor **tensor_at(const gg_loaded_case *loaded, int index) {
    const gg_graph *graph = &loaded->model.graph;
    return index < graph->input_count ? loaded->data_sets->inputs[index].tensors
                                      : &graph->initializers[index - graph->input_count].tensor;
}

int64_t gg_case_elements(const gg_loaded_case *loaded) {
    int64_t count = 0;
    for (int i = 0; i < tensor_count(loaded); i++)
        count += (*tensor_at(loaded, i))->count;
    return count;
}

bool gg_still_fails(gg_shrinking *s, const gg_loaded_case *loaded) {
    gg_arena arena = {0};
    gg_round_record record = {0};
    s->tries++;
    s->judge.device->seconds_left = s->judge.options->timeout;
    gg_status status = gg_judge_round(&arena, &s->judge, loaded, 0, &record);
    const gg_operation *culprit = record.run.culprit.operation;
    bool same =
        status == s->status && culprit &&
        (!s->op_type || (gg_operation_is_backward(culprit) == s->backward &&
                         gg_equal(gg_operation_origin(culprit)->call.node->op_type, s->op_type)));
    gg_arena_free(&arena);
    return same;
}

typedef struct {
    int tensors[MOST_AXES], axes[MOST_AXES], count;
    int64_t size;
} axis_group;

typedef struct {
    unsigned subset;
    int64_t size;
    bool from_end, folds_indices;
} cut;

// The corner of a tensor that has this shape; it repeats where the shape is larger.
static gg_status crop(gg_arena *arena, gg_tensor **tensor, const gg_shape *shape, bool from_end) {
    const gg_tensor *whole = *tensor;
    GG_REQUIRE(whole->count && whole->shape.rank == shape->rank, "it cannot be cropped");
    GG_TRY(gg_tensor_create_in(arena, whole->type, shape, tensor));
    for (int64_t i = 0; i < (*tensor)->count; i++) {
        gg_shape index = gg_shape_locate(shape, i);
        int64_t position = 0;
        for (int axis = 0; axis < shape->rank; axis++) {
            int64_t size = whole->shape.dim[axis],
                    start = from_end ? MAX(size - shape->dim[axis], 0) : 0;
            position = position * size + (start + index.dim[axis]) % size;
        }
        (*tensor)->elements[i] = gg_tensor_element(whole, position);
    }
    return GG_OK;
}

static gg_loaded_case copy_of(gg_arena *arena, const gg_loaded_case *loaded) {
    gg_loaded_case copy = *loaded;
    gg_graph *graph = &copy.model.graph;
    gg_data *data = copy.data_sets = gg_arena_copy(arena, loaded->data_sets, 1, sizeof *data);
    graph->inputs = gg_arena_copy(arena, graph->inputs, graph->input_count, sizeof(gg_port));
    graph->initializers =
        gg_arena_copy(arena, graph->initializers, graph->initializer_count, sizeof(gg_initializer));
    data->cotangents.items =
        gg_arena_copy(arena, data->cotangents.items, data->cotangents.count, sizeof(gg_named));
    data->inputs = GG_NEW(arena, gg_datum, graph->input_count);
    for (int i = 0; i < graph->input_count; i++)
        data->inputs[i] = gg_datum_of(arena, *tensor_at(loaded, i));
    return copy;
}

// Their shapes are those of the outputs, which only tracing tells.
static gg_status crop_cotangents(gg_arena *arena, gg_loaded_case *loaded, bool from_end) {
    gg_loaded_case forward = *loaded;
    gg_traced_case traced;
    forward.differentiated.count = 0;
    GG_TRY(gg_trace_case(arena, &forward, &(gg_trace_options){0}, &traced));
    gg_named_list *list = &loaded->data_sets->cotangents;
    for (int i = 0; i < list->count; i++)
        GG_TRY(crop(arena, &list->items[i].tensor,
                    &gg_scope_find(traced.scope, list->items[i].name)->shape, from_end));
    return GG_OK;
}

static gg_status apply_cut(gg_arena *arena, const gg_loaded_case *loaded, const axis_group *group,
                           cut c, gg_loaded_case *smaller) {
    *smaller = copy_of(arena, loaded);
    bool folded = false;
    for (int i = 0; i < tensor_count(loaded); i++) {
        gg_tensor **tensor = tensor_at(smaller, i);
        gg_shape shape = (*tensor)->shape;
        for (int k = 0; k < group->count; k++)
            if (c.subset >> k & 1 && group->tensors[k] == i)
                shape.dim[group->axes[k]] = c.size;
        if ((*tensor)->count)
            GG_TRY(crop(arena, tensor, &shape, c.from_end));
        gg_tensor *t = *tensor;
        for (int64_t k = 0;
             c.folds_indices && (t->type == GG_INT64 || t->type == GG_INT32) && k < t->count; k++)
            if (t->integer[k] >= c.size || t->integer[k] < -c.size) {
                t->integer[k] %= c.size;
                folded = true;
            }
        if (i < loaded->model.graph.input_count)
            smaller->model.graph.inputs[i].shape = t->shape;
    }
    GG_REQUIRE(folded == c.folds_indices && gg_case_elements(smaller) < gg_case_elements(loaded),
               "it is no smaller");
    return crop_cotangents(arena, smaller, c.from_end);
}

// A cut that fails is made again in the case's own arena, so that the others leave nothing.
static bool try_cut(gg_shrinking *s, const axis_group *group, cut c) {
    gg_arena arena = {0};
    gg_loaded_case smaller;
    bool fails = s->tries < MOST_TRIES &&
                 apply_cut(&arena, &s->loaded, group, c, &smaller) == GG_OK &&
                 gg_still_fails(s, &smaller);
    gg_arena_free(&arena);
    if (!fails || apply_cut(s->loaded.arena, &s->loaded, group, c, &smaller) != GG_OK)
        return false;
    s->loaded = smaller;
    return true;
}

// To 1, then by a half, a quarter and so on down to one element.
static bool try_group(gg_shrinking *s, const axis_group *group) {
    for (int64_t removed = group->size - 1; removed > 0;
         removed = removed == group->size - 1 && removed > 1 ? group->size / 2 : removed / 2)
        for (unsigned subset = (1U << group->count) - 1; subset > 0; subset--)
            for (int way = 0; way < 4; way++)
                if (try_cut(s, group,
                            (cut){.subset = subset,
                                  .size = group->size - removed,
                                  .from_end = way & 1,
                                  .folds_indices = way & 2}))
                    return true;
    return false;
}

// The axes of the largest size under `limit`.
static axis_group next_group(const gg_loaded_case *loaded, int64_t limit) {
    axis_group group = {.size = 1};
    for (int i = 0; i < tensor_count(loaded); i++) {
        const gg_shape *shape = &(*tensor_at(loaded, i))->shape;
        for (int axis = 0; axis < shape->rank; axis++) {
            if (shape->dim[axis] > group.size && shape->dim[axis] < limit)
                group = (axis_group){.size = shape->dim[axis]};
            if (shape->dim[axis] == group.size && group.count < MOST_AXES) {
                group.tensors[group.count] = i;
                group.axes[group.count++] = axis;
            }
        }
    }
    return group;
}

void gg_shrink_shapes(gg_shrinking *s) {
    for (bool progress = true; progress;) {
        progress = false;
        for (axis_group group = next_group(&s->loaded, INT64_MAX); group.size > 1;) {
            bool smaller = try_group(s, &group);
            progress |= smaller;
            group = next_group(&s->loaded, group.size + smaller);
        }
    }
}
