// The one place that gives the fields of results.json their names.
#include "reports/json.h"

#include "core/result/failure.h"
#include "gradgate/backend.h"
#include "reports/merge.h"
#include "reports/reports.h"
#include "reports/spell.h"

#include <math.h>
#include <string.h>

// These three leave out a text that is NULL, a number that is NaN, and a list that is empty.
static void set_text(json_t *object, const char *key, const char *text) {
    if (text)
        json_object_set_new(object, key, gg_json_text(text));
}

static void set_number(json_t *object, const char *key, double number) {
    if (!isnan(number))
        json_object_set_new(object, key, gg_json_number(number));
}

static void set_unless_empty(json_t *object, const char *key, json_t *list) {
    if (json_array_size(list))
        json_object_set(object, key, list);
    json_decref(list);
}

static void set_integer(json_t *object, const char *key, int64_t number) {
    json_object_set_new(object, key, json_integer(number));
}

static json_t *number_or_null(double number) {
    return isnan(number) ? json_null() : gg_json_number(number);
}

static json_t *texts_json(const gg_strings *texts) {
    json_t *list = json_array();
    for (int i = 0; i < texts->count; i++)
        json_array_append_new(list, gg_json_text(texts->items[i]));
    return list;
}

static json_t *integers_json(const int64_t *numbers, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, json_integer(numbers[i]));
    return list;
}

static json_t *element_json(const gg_worst *worst) {
    return json_pack("{so ss ss so}", "index", integers_json(worst->index.dim, worst->index.rank),
                     "expected", worst->expected, "actual", worst->actual, "used",
                     gg_json_number(worst->used));
}

static void set_worst(json_t *object, const gg_worst *worst) {
    if (!worst->known)
        return;
    json_object_update_new(object, element_json(worst));
    set_text(object, "test", gg_test_name(worst->test));
    set_number(object, "error", worst->error);
    set_integer(object, "over", worst->over);
    set_integer(object, "count", worst->count);
}

static json_t *site_json(const gg_site *site) {
    return json_pack("{so so ss}", "node", gg_json_text(site->node), "op", gg_json_text(site->op),
                     "phase", gg_phase_name(site->phase));
}

static json_t *culprit_json(const gg_result_culprit *culprit) {
    json_t *json = site_json(&culprit->site);
    set_text(json, "message", culprit->message);
    set_text(json, "symptom", culprit->symptom);
    if (culprit->is_node) {
        set_integer(json, "opset", culprit->opset);
        set_text(json, "kernel", culprit->kernel);
        json_object_set_new(json, "inputs", texts_json(&culprit->inputs));
        json_object_set_new(json, "attributes", texts_json(&culprit->attributes));
        set_unless_empty(json, "group", texts_json(&culprit->group));
    }
    set_worst(json, &culprit->worst);
    if (culprit->step)
        set_integer(json, "step", culprit->step);
    return json;
}

static void set_failure(gg_arena *arena, json_t *json, const gg_result *result) {
    json_t *later = json_array();
    for (int i = 0; i < result->later_count; i++)
        json_array_append_new(later, culprit_json(&result->later[i]));
    if (result->culprit)
        json_object_set_new(json, "culprit", culprit_json(result->culprit));
    set_unless_empty(json, "later_culprits", later);
    set_text(json, "cause", gg_result_cause(arena, result));
    set_text(json, "explained_by", result->explained_by ? result->explained_by->rule : NULL);
    if (!gg_result_has_failure(result))
        return;
    gg_failure failure = gg_result_failure(arena, result);
    json_t *how = json_pack("{ss so}", "status", failure.statuses.items[0], "culprits",
                            texts_json(&failure.culprits));
    set_number(how, "error", failure.error);
    if (gg_result_is_explained(result))
        json_object_set_new(how, "explained", json_true());
    if (result->covers_any)
        json_object_set_new(how, "unchecked", json_true());
    json_object_set_new(json, "failure", how);
}

static json_t *tensor_json(const gg_tensor_verdict *v) {
    json_t *json = json_pack("{so ss so so so so}", "name", gg_json_text(v->name), "status",
                             gg_tensor_status_name(v->status), "rtol", gg_json_number(v->rtol),
                             "atol", gg_json_number(v->atol), "rule",
                             gg_json_text(v->compared ? v->tolerance.place : "not compared"),
                             "used", gg_json_number(v->worst.used));
    set_text(json, "type", v->type);
    if (v->compared && (v->tolerance.rtol.automatic || v->tolerance.atol.automatic))
        json_object_set_new(json, "auto", json_true());
    set_number(json, "peak", v->peak);
    set_number(json, "noise", v->noise);
    set_number(json, "resolution", v->resolution);
    set_worst(json, &v->worst);
    set_text(json, "message", v->message);
    return json;
}

static json_t *error_map_json(const gg_error_map *map) {
    json_t *cells = json_array(), *worst = json_array();
    for (int row = 0; row < map->down.cells; row++)
        json_array_append_new(cells, json_string(map->cells[row]));
    for (int i = 0; i < map->worst_count; i++)
        json_array_append_new(worst, element_json(&map->worst[i]));
    int64_t axes[] = {map->down.axis, map->across.axis};
    int64_t steps[] = {map->down.step, map->across.step};
    int absent = (map->down.axis < 0) + (map->across.axis < 0);
    json_t *json = json_pack("{so so so so so so so}", "name", gg_json_text(map->name), "shape",
                             integers_json(map->shape.dim, map->shape.rank), "axes",
                             integers_json(axes + absent, 2 - absent), "steps",
                             integers_json(steps + absent, 2 - absent), "cells", cells, "histogram",
                             integers_json(map->histogram, GG_ERROR_LEVELS), "worst", worst);
    set_text(json, "pattern", map->pattern);
    return json;
}

static json_t *node_errors_json(const gg_result *result) {
    json_t *list = json_array();
    for (int i = 0; i < result->node_error_count; i++) {
        json_t *bar = site_json(&result->node_errors[i].site);
        set_number(bar, "used", result->node_errors[i].used);
        json_array_append_new(list, bar);
    }
    return list;
}

static json_t *curve_json(const gg_curve *curve) {
    json_t *list = json_array();
    for (int64_t i = 0; i < curve->count; i++)
        json_array_append_new(list, number_or_null(curve->values[i]));
    return list;
}

static json_t *eval_json(const gg_result_eval *eval) {
    json_t *json = json_pack("{sI}", "step", (json_int_t)eval->step);
    if (eval->epoch)
        set_integer(json, "epoch", eval->epoch);
    if (!eval->finished)
        return json;
    json_object_set_new(json, "loss", number_or_null(eval->loss));
    json_object_set_new(json, "reference_loss", number_or_null(eval->reference_loss));
    json_object_set_new(json, "used", number_or_null(eval->used));
    set_number(json, "accuracy", eval->accuracy);
    return json;
}

static json_t *training_json(const gg_result_training *t) {
    json_t *evals = json_array();
    for (int i = 0; i < t->eval_count; i++)
        json_array_append_new(evals, eval_json(&t->evals[i]));
    json_t *json =
        json_pack("{sI sI so so so so so}", "steps", (json_int_t)t->steps, "first_step",
                  (json_int_t)t->first_step, "loss", curve_json(&t->loss), "reference_loss",
                  curve_json(&t->reference_loss), "used", curve_json(&t->used), "skipped",
                  integers_json(t->skipped, t->skipped_count), "eval", evals);
    set_unless_empty(json, "loss_scale", curve_json(&t->loss_scale));
    set_unless_empty(json, "drift", curve_json(&t->drift));
    set_text(json, "checkpoint", t->checkpoint);
    return json;
}

static void set_operators(gg_arena *arena, json_t *json, const gg_result *result) {
    json_t *fallback = json_object(), *backward = json_object();
    for (int i = 0; i < result->operator_count; i++) {
        const gg_result_operator *op = &result->operators[i];
        const char *key = gg_spell_valid(arena, op->name);
        if (op->fallbacks)
            set_integer(fallback, key, op->fallbacks);
        set_text(backward, key, op->graph_backward ? "graph" : op->own_backward ? "own" : NULL);
    }
    json_object_set_new(json, "fallback", fallback);
    json_object_set_new(json, "backward", backward);
    set_unless_empty(json, "forward", texts_json(&result->forward));
}

static void set_checks(json_t *json, const gg_result *result) {
    json_t *tensors = json_array();
    for (int i = 0; i < result->tensor_count; i++)
        json_array_append_new(tensors, tensor_json(&result->tensors[i]));
    set_integer(json, "branches_followed", result->branches_followed);
    json_object_set_new(json, "tensors", tensors);
    set_unless_empty(json, "no_gradient", texts_json(&result->no_gradient));
    if (result->has_used)
        set_number(json, "used", result->used);
    if (result->nodes_checked) {
        set_integer(json, "nodes_checked", result->nodes_checked);
        set_number(json, "node_used", result->node_used);
    }
    if (result->backend_seconds > 0)
        set_number(json, "backend_seconds", round(result->backend_seconds * 1e4) / 1e4);
    if (result->sample)
        json_object_set_new(json, "sampled",
                            json_pack("{sI sI sI sI}", "asked", (json_int_t)result->sample, "nodes",
                                      (json_int_t)result->sampled.nodes, "elements",
                                      (json_int_t)result->sampled.checked, "of",
                                      (json_int_t)result->sampled.of_all));
    if (result->has_used || result->nodes_checked) {
        json_t *limits = json_object();
        for (gg_test_kind test = 0; test < GG_TEST_COUNT; test++)
            set_number(limits, gg_test_name(test), result->limits[test]);
        json_object_set_new(json, "limits", limits);
    }
    if (result->probed)
        set_integer(json, "probes_agreed", result->probes_agreed);
}

static bool has_wording(const gg_strings *texts) {
    for (int i = 0; i < texts->count; i++)
        if (strstr(texts->items[i], GG_BACKEND_BY_WORDING))
            return true;
    return false;
}

// Whether some of the case went unjudged because an error was taken for a refusal.
static bool is_refused_by_wording(const gg_result *result) {
    bool found = has_wording(&result->message) || has_wording(&result->notes);
    for (const gg_tensor_verdict *t = result->tensors; t < result->tensors + result->tensor_count;
         t++)
        found |= t->message && strstr(t->message, GG_BACKEND_BY_WORDING);
    return found;
}

static void set_warnings(json_t *json, const gg_result *result) {
    json_t *warnings = texts_json(&result->warnings);
    if (is_refused_by_wording(result)) {
        json_object_set_new(json, "by_wording", json_true());
        json_array_append_new(
            warnings,
            json_string(
                "an error was taken for a refusal only for its wording, and may be a fault"));
    }
    set_unless_empty(json, "warnings", warnings);
}

json_t *gg_result_json(gg_arena *arena, const gg_result *result) {
    const gg_backend_identity *backend = &result->backend;
    json_t *json =
        json_pack("{so so ss sI ss so sf}", "case", gg_json_text(result->name), "backend",
                  gg_json_text(backend->name), "dtype", gg_dtype_name(result->dtype), "seed",
                  (json_int_t)result->seed, "status", gg_outcome_name(result->outcome), "message",
                  gg_json_text(gg_strings_join(arena, &result->message, "\n")), "seconds",
                  round(result->seconds * 1e4) / 1e4);
    set_text(json, "file", result->place);
    set_text(json, "options", backend->options[0] ? backend->options : NULL);
    set_text(json, "reason", result->reason);
    set_unless_empty(json, "notes", texts_json(&result->notes));
    set_warnings(json, result);
    set_failure(arena, json, result);
    set_operators(arena, json, result);
    set_checks(json, result);
    if (result->error_map)
        json_object_set_new(json, "error_map", error_map_json(result->error_map));
    set_unless_empty(json, "node_errors", node_errors_json(result));
    if (result->training)
        json_object_set_new(json, "training", training_json(result->training));
    set_text(json, "needs", result->needs);
    set_text(json, "found", result->found);
    set_text(json, "repro", result->repro ? result->repro : "");
    set_text(json, "shrink", result->shrink);
    set_text(json, "dump", result->dump);

    // A result keeps these when it is merged with those of other machines.
    set_text(json, "gradgate", GG_VERSION);
    set_text(json, "backend_version", backend->version);
    set_text(json, "device", backend->device);
    set_integer(json, "threads", backend->threads);
    return gg_json_hold(arena, json);
}

const char *gg_mutant_outcome_name(gg_mutant_outcome outcome) {
    static const char *const names[] = {"caught", "missed", "not_reached"};
    return names[outcome];
}

static json_t *mutant_json(const gg_mutant_result *m) {
    json_t *json =
        json_pack("{ss so ss ss sb}", "fault", m->fault, "op", gg_json_text(m->operators), "phase",
                  m->phases, "outcome", gg_mutant_outcome_name(m->outcome), "scored", m->scored);
    set_text(json, "node", m->node);
    set_number(json, "factor", m->node ? m->factor : NAN);
    if (m->outcome == GG_MUTANT_CAUGHT)
        json_object_set_new(json, "right_culprit", json_boolean(m->right_culprit));
    set_text(json, "why", m->why);
    set_text(json, "case", m->shown_by);
    set_text(json, "repro", m->repro);
    return json;
}

static json_t *mutation_json(const gg_mutation_result *mutation) {
    json_t *mutants = json_array();
    int scored = 0, right = 0, outcomes[GG_MUTANT_NOT_REACHED + 1] = {0};
    for (const gg_mutant_result *m = mutation->mutants; m < mutation->mutants + mutation->count;
         m++) {
        scored += m->scored;
        right += m->right_culprit;
        outcomes[m->outcome] += m->scored;
        json_array_append_new(mutants, mutant_json(m));
    }
    int caught = outcomes[GG_MUTANT_CAUGHT];
    return json_pack("{sf sf si si si si si si so}", "score", scored ? (double)caught / scored : 0,
                     "min_score", mutation->min_score, "scored", scored, "caught", caught,
                     "right_culprit", right, "missed", outcomes[GG_MUTANT_MISSED], "not_reached",
                     outcomes[GG_MUTANT_NOT_REACHED], "unscored", mutation->count - scored,
                     "mutants", mutants);
}

static json_t *fuzz_json(const gg_fuzz_result *fuzz) {
    json_t *series = json_object(), *unlisted = json_object();
    for (const gg_fuzz_series *s = fuzz->series; s && s < fuzz->series + fuzz->count; s++) {
        json_t *counts = json_object();
        set_integer(counts, "cases", s->cases);
        set_integer(counts, "judged", s->judged);
        set_integer(counts, "pairs", s->pairs);
        set_integer(counts, "pairs_judged", s->pairs_judged);
        set_integer(counts, "triples", s->triples);
        set_integer(counts, "triples_judged", s->triples_judged);
        json_object_set_new(series, s->name, counts);
    }
    for (gg_outcome outcome = 0; outcome < GG_OUTCOME_COUNT; outcome++)
        if (fuzz->unlisted[outcome])
            set_integer(unlisted, gg_outcome_name(outcome), fuzz->unlisted[outcome]);
    return json_pack("{so so}", "coverage", series, "unlisted", unlisted);
}

static json_t *shard_json(const gg_run_summary *run) {
    json_t *positions = json_array();
    for (int i = 0; i < run->result_count; i++)
        json_array_append_new(positions, json_integer(run->positions[i]));
    return json_pack("{si si ss so}", "index", run->shard, "count", run->shard_count, "plan",
                     run->shard_plan, "positions", positions);
}

static json_t *backend_json(const gg_backend_identity *b) {
    json_t *json = json_pack("{so so so so si}", "name", gg_json_text(b->name), "options",
                             gg_json_text(b->options), "version", gg_json_text(b->version),
                             "device", gg_json_text(b->device), "threads", b->threads);
    if (b->is_named)
        json_object_set_new(json, "named", json_true());
    return json;
}

json_t *gg_run_json(gg_arena *arena, const gg_run_summary *run) {
    json_t *json = json_pack("{si ss so sf}", "format", GG_RESULTS_FORMAT, "gradgate", GG_VERSION,
                             "command", gg_json_text(run->command), "seconds", run->seconds);
    set_text(json, "incomplete", run->incomplete);
    if (run->fail_fast)
        json_object_set_new(json, "fail_fast", json_true());
    if (run->shard_count)
        json_object_set_new(json, "shard", shard_json(run));
    json_t *backends = json_array(), *results = json_array();
    for (int i = 0; i < run->backend_count; i++)
        json_array_append_new(backends, backend_json(&run->backends[i]));
    for (int i = 0; i < run->result_count; i++)
        json_array_append(results, gg_result_json(arena, run->results[i]));
    json_object_set_new(json, "backends", backends);
    json_object_set_new(json, "results", results);
    set_unless_empty(json, "warnings", texts_json(&run->warnings));
    if (run->mutation)
        json_object_set_new(json, "mutation", mutation_json(run->mutation));
    if (run->fuzz)
        json_object_set_new(json, "fuzz", fuzz_json(run->fuzz));
    return gg_json_hold(arena, json);
}
