// The numbers behind a failure's pictures, as JSON.
#include "harness/judge/pictures.h"

#include "reports/reports.h"

#include <sys/param.h>

enum { MOST_BARS = 48 };

// The culprit's result, or else the tensor that is furthest off.
static const gg_error_map *choose_map(const gg_round_record *record) {
    const gg_observation *o = &record->observation;
    const gg_tensor_verdict *all = record->verdict.tensors, *worst = NULL;
    if (o->culprit.error_map)
        return o->culprit.error_map;
    for (int i = 0; all && i < record->trial.target_count; i++)
        if (all[i].status == GG_TENSOR_FAIL && all[i].worst.known &&
            (!worst || all[i].worst.used > worst->worst.used))
            worst = &all[i];
    return worst ? gg_map_error(o->arena, worst->name, record->verdict.expected[worst - all],
                                o->actual[worst - all], &(gg_allowance){worst->rtol, worst->atol})
                 : NULL;
}

static json_t *shape_json(const gg_shape *shape) {
    json_t *sizes = json_array();
    for (int axis = 0; axis < shape->rank; axis++)
        json_array_append_new(sizes, json_integer(shape->dim[axis]));
    return sizes;
}

static json_t *map_json(const gg_error_map *map) {
    json_t *cells = json_array(), *histogram = json_array(), *worst = json_array();
    for (int row = 0; row < map->rows; row++)
        json_array_append_new(cells, json_string(map->cells[row]));
    for (int level = 0; level < GG_ERROR_LEVELS; level++)
        json_array_append_new(histogram, json_integer(map->histogram[level]));
    for (const gg_worst *w = map->worst; w < map->worst + map->worst_count; w++)
        json_array_append_new(worst, json_pack("{so ss ss so}", "index", shape_json(&w->index),
                                               "expected", w->expected, "actual", w->actual, "used",
                                               gg_json_number(w->used)));
    return json_pack("{so so so so so}", "name", gg_json_text(map->name), "shape",
                     shape_json(&map->shape), "cells", cells, "histogram", histogram, "worst",
                     worst);
}

// Where there are many checks, a bar stands for the worst of several in a row.
static json_t *bars_json(const gg_observation *o) {
    json_t *bars = json_array();
    int64_t count = MIN(o->margin_count, MOST_BARS);
    for (int64_t bar = 0; bar < count; bar++) {
        const gg_node_margin *worst = o->margins + bar * o->margin_count / count,
                             *end = o->margins + (bar + 1) * o->margin_count / count;
        for (const gg_node_margin *other = worst; other < end; other++)
            worst = other->used > worst->used ? other : worst;
        const gg_node *node = gg_operation_origin(worst->operation)->call.node;
        json_array_append_new(
            bars, json_pack("{so so ss so}", "node", gg_json_text(node->name), "op",
                            gg_json_text(node->op_type), "phase",
                            gg_operation_is_backward(worst->operation) ? "backward" : "forward",
                            "used", gg_json_number(worst->used)));
    }
    return bars;
}

void gg_result_add_pictures(json_t *result, const gg_round_record *record) {
    const gg_error_map *map = choose_map(record);
    if (map)
        json_object_set_new(result, "error_map", map_json(map));
    if (map && record->observation.margin_count > 1)
        json_object_set_new(result, "node_errors", bars_json(&record->observation));
}
