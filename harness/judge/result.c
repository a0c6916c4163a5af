// From a judged round to JSON.
#include "harness/judge/result.h"

#include "harness/judge/pictures.h"
#include "reports/reports.h"

#include <math.h>

void gg_result_set_text(json_t *result, const char *key, const char *text) {
    if (text)
        json_object_set_new(result, key, gg_json_text(text));
}

static void set_number(json_t *object, const char *key, double number) {
    if (!isnan(number))
        json_object_set_new(object, key, gg_json_number(number));
}

static void raise_number(json_t *object, const char *key, double number) {
    set_number(object, key, fmax(number, json_number_value(json_object_get(object, key))));
}

static void add_count(json_t *object, const char *key, int64_t count) {
    json_object_set_new(object, key,
                        json_integer(json_integer_value(json_object_get(object, key)) + count));
}

void gg_result_remark(json_t *result, const char *key, const char *text) {
    json_t *list = json_object_get(result, key), *item = gg_json_text(text);
    if (!list)
        json_object_set_new(result, key, list = json_array());
    size_t i = 0;
    while (i < json_array_size(list) && !json_equal(json_array_get(list, i), item))
        i++;
    if (i == json_array_size(list))
        json_array_append(list, item);
    json_decref(item);
}

void gg_result_say(json_t *result, const char *text) {
    gg_arena arena = {0};
    const char *before = json_string_value(json_object_get(result, "message"));
    gg_result_set_text(result, "message",
                       gg_format(&arena, "%s%s%s", before, before[0] ? "\n" : "", text));
    gg_arena_free(&arena);
}

json_t *gg_result_without_run(const gg_job *job, const gg_backend_spec *backend, const char *status,
                              const char *message) {
    json_t *result = json_pack(
        "{so so ss sI ss so sf s{} s{} si s[]}", "case", gg_json_text(job->origin->name), "backend",
        gg_json_text(backend->name), "dtype", gg_dtype_name(job->dtype ? job->dtype : GG_FLOAT32),
        "seed", (json_int_t)job->seed, "status", status, "message", gg_json_text(message),
        "seconds", 0.0, "fallback", "backward", "branches_followed", 0, "tensors");
    gg_result_set_text(result, "file", job->origin->place);
    gg_result_set_text(result, "options", backend->options[0] ? backend->options : NULL);
    return result;
}

void gg_result_set_worst(json_t *object, const gg_worst *worst) {
    if (!worst->known)
        return;
    json_t *index = json_array();
    for (int axis = 0; axis < worst->index.rank; axis++)
        json_array_append_new(index, json_integer(worst->index.dim[axis]));
    json_object_set_new(object, "index", index);
    set_number(object, "used", worst->used);
    gg_result_set_text(object, "expected", worst->expected);
    gg_result_set_text(object, "actual", worst->actual);
    add_count(object, "over", worst->over);
    add_count(object, "count", worst->count);
}

static json_t *culprit_json(gg_arena *arena, const gg_culprit *culprit) {
    const gg_operation *origin = gg_operation_origin(culprit->operation);
    const gg_node *node = origin->call.node;
    json_t *json =
        json_pack("{so so ss si so}", "node", gg_json_text(node->name), "op",
                  gg_json_text(gg_node_operator(arena, node)), "phase",
                  culprit->phase                                 ? culprit->phase
                  : gg_operation_is_backward(culprit->operation) ? "backward"
                                                                 : "forward",
                  "opset", origin->call.version, "message", gg_json_text(culprit->message));
    if (culprit->operation != origin && culprit->operation->role != GG_BACKWARD)
        gg_result_set_text(json, "kernel", culprit->operation->call.node->op_type);
    json_t *inputs = json_array(), *attributes = json_array();
    for (int i = 0; i < origin->input_count; i++)
        if (origin->inputs[i])
            json_array_append_new(
                inputs, gg_json_text(gg_format(arena, "%s %s", origin->inputs[i]->name,
                                               gg_type_text(arena, origin->inputs[i]->type,
                                                            &origin->inputs[i]->shape))));
    for (int i = 0; i < node->attribute_count; i++)
        json_array_append_new(
            attributes, gg_json_text(gg_format(arena, "%s=%s", node->attributes[i].name,
                                               gg_attribute_text(arena, &node->attributes[i]))));
    json_object_set_new(json, "inputs", inputs);
    json_object_set_new(json, "attributes", attributes);
    for (int i = 0; i < culprit->group.count; i++)
        gg_result_remark(json, "group",
                         gg_operation_origin(culprit->group.items[i])->call.node->name);
    gg_result_set_worst(json, &culprit->worst);
    return json;
}

static const char *const status_names[] = {"pass", "unjudged", "fail"};

static json_t *tensor_json(const gg_tensor_verdict *v) {
    json_t *json = json_pack("{so ss so so so so}", "name", gg_json_text(v->name), "status",
                             status_names[v->status], "rtol", gg_json_number(v->rtol), "atol",
                             gg_json_number(v->atol), "rule",
                             gg_json_text(v->compared ? v->tolerance.place : "not compared"),
                             "used", gg_json_number(v->worst.used));
    gg_result_set_text(json, "type", v->type);
    if (v->compared && (v->tolerance.rtol.automatic || v->tolerance.atol.automatic))
        json_object_set_new(json, "auto", json_true());
    set_number(json, "peak", v->peak);
    set_number(json, "noise", v->noise);
    gg_result_set_worst(json, &v->worst);
    gg_result_set_text(json, "message", v->message);
    return json;
}

static bool is_worse(const gg_tensor_verdict *v, const json_t *earlier) {
    int status = GG_TENSOR_FAIL;
    while (status &&
           !gg_equal(status_names[status], json_string_value(json_object_get(earlier, "status"))))
        status--;
    return (int)v->status > status ||
           ((int)v->status == status &&
            v->worst.used > json_number_value(json_object_get(earlier, "used")));
}

void gg_result_add_tensor(json_t *result, const gg_tensor_verdict *v, size_t *likely) {
    json_t *list = json_object_get(result, "tensors"), *json = tensor_json(v);
    size_t i = *likely;
    if (i < json_array_size(list) && !json_equal(json_object_get(json_array_get(list, i), "name"),
                                                 json_object_get(json, "name")))
        for (i = 0; i < json_array_size(list) &&
                    !json_equal(json_object_get(json_array_get(list, i), "name"),
                                json_object_get(json, "name"));)
            i++;
    if (i >= json_array_size(list))
        json_array_append(list, json);
    else if (is_worse(v, json_array_get(list, i)))
        json_array_set(list, i, json);
    json_decref(json);
    *likely = i + 1;
    if (v->status != GG_TENSOR_UNJUDGED)
        raise_number(result, "used", v->worst.used);
    if (v->warning)
        gg_result_remark(result, "warnings", v->warning);
}

// A key must be valid UTF-8.
static const char *operator_key(gg_arena *arena, const gg_operation *operation) {
    json_t *text = gg_json_text(gg_node_operator(arena, operation->call.node));
    const char *key = gg_format(arena, "%s", json_string_value(text));
    json_decref(text);
    return key;
}

static void note_forward(json_t *result, const gg_observation *o, const gg_operations *operations) {
    for (int i = 0; i < operations->count; i++) {
        const gg_operation *operation = operations->items[i];
        if (gg_operation_is_backward(operation))
            continue;
        if (o->manners[operation->id] == GG_RAN_WHOLE)
            gg_result_remark(result, "forward", operator_key(o->arena, operation));
        else if (o->manners[operation->id] == GG_RAN_IN_PARTS)
            note_forward(result, o, &operation->body);
    }
}

static void add_manners(json_t *result, const gg_observation *o) {
    json_t *fallback = json_object_get(result, "fallback"),
           *backward = json_object_get(result, "backward");
    json_t *counts = json_object(), *count;
    const char *key;
    for (int i = 0; i < o->fallbacks.count; i++)
        add_count(counts, operator_key(o->arena, o->fallbacks.items[i]), 1);
    json_object_foreach (counts, key, count)
        if (json_integer_value(count) > json_integer_value(json_object_get(fallback, key)))
            json_object_set(fallback, key, count);
    json_decref(counts);
    const gg_operations *top = &o->trial->program->top;
    note_forward(result, o, top);
    for (int i = 0; i < top->count; i++) {
        const gg_operation *step = top->items[i];
        gg_manner manner = o->manners[step->id];
        if (step->role != GG_BACKWARD || (manner != GG_RAN_WHOLE && manner != GG_RAN_IN_PARTS))
            continue;
        key = operator_key(o->arena, step->forward);
        if (manner == GG_RAN_IN_PARTS || !json_object_get(backward, key))
            json_object_set_new(backward, key,
                                json_string(manner == GG_RAN_WHOLE ? "own" : "graph"));
    }
}

void gg_result_add_round(json_t *result, const gg_round_record *record) {
    const gg_trial *trial = &record->trial;
    const gg_observation *o = &record->observation;
    for (int i = 0; i < trial->warnings.count; i++)
        gg_result_remark(result, "warnings", trial->warnings.items[i]);
    if (o->culprit.operation)
        json_object_set_new(result, "culprit", culprit_json(o->arena, &o->culprit));
    if (o->overflow)
        gg_result_remark(result, "notes",
                         gg_format(o->arena, "%s, as it should for these values", o->overflow));
    if (record->redraws)
        gg_result_remark(result, "notes",
                         gg_format(o->arena,
                                   "the inputs were redrawn %d times, to get away from a kink "
                                   "whose branch the backend does not show",
                                   record->redraws));
    add_manners(result, o);
    gg_result_add_pictures(result, record);
    add_count(result, "branches_followed", record->verdict.branches_followed);
    if (o->nodes_checked) {
        add_count(result, "nodes_checked", o->nodes_checked);
        raise_number(result, "node_used", o->node_used);
    }
    size_t likely = 0;
    for (int i = 0; record->verdict.tensors && i < trial->target_count; i++)
        if (record->verdict.tensors[i].name)
            gg_result_add_tensor(result, &record->verdict.tensors[i], &likely);
        else
            gg_result_remark(result, "no_gradient", trial->targets[i].name + sizeof "grad");
}
