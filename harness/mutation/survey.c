// The nodes that each job gives the backend, noted while it runs with no fault planted.
#include "harness/mutation/mutation.h"

#include "reports/fields.h"
#include "reports/reports.h"

#include <sys/param.h>

static const char *key_of(gg_arena *arena, const gg_job *job) {
    return gg_format(arena, "%p", (const void *)job);
}

static json_t *member(json_t *object, const char *key) {
    if (!json_object_get(object, key))
        json_object_set_new_nocheck(object, key, json_object());
    return json_object_get(object, key);
}

// The bits of significand of its finest result that a scale can change, or 0.
static int precision_of(const gg_operation *operation) {
    int precision = 0;
    for (int i = 0; i < operation->output_count; i++) {
        const gg_value *y = operation->outputs[i];
        if (y && gg_is_real(y->type) && gg_shape_count(&y->shape))
            precision = MAX(precision, gg_dtype_describe(y->type)->precision);
    }
    return precision;
}

static void survey_operation(gg_arena *arena, const gg_observation *o,
                             const gg_operation *operation, json_t *nodes) {
    gg_manner manner = o->manners[operation->id];
    for (int i = 0; manner == GG_RAN_IN_PARTS && i < operation->body.count; i++)
        survey_operation(arena, o, operation->body.items[i], nodes);
    if (manner != GG_RAN_WHOLE &&
        (manner != GG_RAN_ON_REFERENCE || gg_operation_is_bookkeeping(operation)))
        return;
    const gg_node *node = gg_operation_origin(operation)->call.node;
    const char *phase = gg_operation_is_backward(operation) ? "backward" : "forward";
    json_t *entry = member(nodes, gg_format(arena, "%s %s", phase, node->name));
    json_object_update_missing_new(
        entry, json_pack("{so so ss}", "node", gg_json_text(node->name), "op",
                         gg_json_text(gg_node_operator(arena, node)), "phase", phase));
    if (manner == GG_RAN_WHOLE)
        json_object_set_new(entry, "on_backend", json_true());
    if (precision_of(operation) > gg_field_integer(entry, "precision"))
        json_object_set_new(entry, "precision", json_integer(precision_of(operation)));
}

void gg_survey_round(void *context, const gg_job *job, const gg_round_record *record) {
    gg_survey *survey = context;
    const gg_operations *top = &record->trial.program->top;
    gg_arena arena = {0};
    pthread_mutex_lock(&survey->lock);
    json_t *nodes = member(survey->jobs, key_of(&arena, job));
    pthread_mutex_unlock(&survey->lock);
    for (int i = 0; i < top->count; i++)
        survey_operation(&arena, &record->observation, top->items[i], nodes);
    gg_arena_free(&arena);
}

gg_surveyed gg_survey_of(gg_arena *arena, const gg_survey *survey, const gg_job *job) {
    return (gg_surveyed){job, json_object_get(survey->jobs, key_of(arena, job))};
}
