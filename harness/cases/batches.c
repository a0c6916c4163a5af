// Finding the data sets among a case's tensors.
#include "harness/cases/batches.h"

#include <string.h>
#include <sys/param.h>

gg_status gg_take_rows(gg_arena *arena, const gg_tensor *tensor, const int64_t *rows, int64_t count,
                       gg_tensor **taken) {
    gg_shape shape = tensor->shape;
    int64_t width = gg_shape_span(&shape, 1, shape.rank);
    shape.dim[0] = count;
    GG_TRY(gg_tensor_create_in(arena, tensor->type, &shape, taken));
    for (int64_t i = 0; i < count && width; i++)
        memcpy((*taken)->elements + i * width, tensor->elements + (rows ? rows[i] : i) * width,
               (size_t)width * sizeof(gg_element));
    return GG_OK;
}

static int64_t rows_of(const gg_source *source) {
    return source->has_shape && source->shape.rank ? source->shape.dim[0] : 0;
}

static gg_status cut(gg_arena *arena, gg_source *source, int64_t batch) {
    source->rows = rows_of(source);
    source->shape.dim[0] = MIN(batch, source->rows);
    if (source->fill != GG_FILL_DATA)
        return GG_OK;
    gg_tensor *first;
    source->all_rows = source->data;
    GG_TRY(gg_take_rows(arena, source->all_rows, NULL, source->shape.dim[0], &first));
    source->data = first;
    return GG_OK;
}

gg_status gg_sources_cut(gg_arena *arena, gg_source *sources, int count, int64_t *batch) {
    int64_t rows = 0;
    for (int i = 0; i < count && !rows; i++)
        rows = sources[i].from_file ? rows_of(&sources[i]) : 0;
    for (int i = 0; i < count && !rows; i++)
        rows = rows_of(&sources[i]) > *batch ? rows_of(&sources[i]) : 0;
    if (!rows)
        return GG_OK;
    *batch = MIN(*batch, rows);
    for (int i = 0; i < count; i++)
        if (rows_of(&sources[i]) == rows)
            GG_TRY(cut(arena, &sources[i], *batch));
    return GG_OK;
}

// The ports of a `graph` were made from the whole tensors; a model's are its own.
gg_status gg_problem_cut_inputs(gg_problem *problem) {
    gg_graph *graph = &problem->model.graph;
    if (!problem->batch)
        return GG_OK;
    GG_TRY(gg_sources_cut(problem->arena, problem->sources, graph->input_count, &problem->batch));
    for (int i = 0; i < graph->input_count && !problem->model_place[0]; i++)
        graph->inputs[i].shape = problem->sources[i].shape;
    return GG_OK;
}

// A target that is generated is drawn anew for each batch, in the shape that the loss needs.
gg_status gg_target_cut(gg_arena *arena, gg_source *target, int64_t batch) {
    if (batch && target->fill != GG_FILL_DATA)
        target->has_shape = false;
    return batch && rows_of(target) ? cut(arena, target, batch) : GG_OK;
}
