// What becomes of a mutant. One that no job fails is run again under gradgate's own checks: if
// those catch it, a rule let it through, and otherwise it changed nothing beyond rounding.
#include "harness/mutation/mutation.h"

#include "harness/judge/result.h"
#include "reports/fields.h"
#include "reports/reports.h"

static bool fails(const json_t *result) {
    return gg_outcome_is_failure(gg_outcome_of(result));
}

static bool is_blamed(const gg_mutant *mutant, const json_t *result) {
    const json_t *culprit = json_object_get(result, "culprit");
    const gg_strings *operators = &mutant->operators;
    if (!gg_strings_have(&mutant->phases, gg_field_text(culprit, "phase")))
        return false;
    return mutant->node
               ? gg_equal(mutant->node, gg_field_text(culprit, "node"))
               : !operators->count || gg_strings_have(operators, gg_field_text(culprit, "op"));
}

// The result of the first job that fails, or NULL.
static json_t *first_failure(const gg_settings *settings, const gg_mutant *mutant,
                             gg_worker *worker, const gg_job **job) {
    for (int i = 0; i < mutant->job_count; i++) {
        json_t *result = gg_judge(settings, mutant->jobs[i], worker);
        if (fails(result) && (!settings->no_case_rules || is_blamed(mutant, result))) {
            *job = mutant->jobs[i];
            return result;
        }
        json_decref(result);
    }
    return NULL;
}

static void blame_precision(gg_arena *arena, const gg_settings *settings, const gg_job *job,
                            const gg_backend_spec *backend, gg_strings *reasons) {
    gg_problem problem;
    gg_rules rules = {0};
    gg_load_options options = {job->dtype, job->seed, &settings->dims, settings->no_grad};
    if (gg_problem_load(arena, job->origin, &options, &problem) != GG_OK ||
        gg_select_rules(settings, &problem, backend, &rules) != GG_OK)
        return;
    for (int i = 0; i < rules.count; i++)
        if (rules.items[i]->precision)
            gg_strings_add(
                arena, reasons,
                gg_format(arena, "`precision` widens the node check (%s)", rules.items[i]->place));
}

// The rule is that of the tensor which gradgate's own checks find furthest off.
static void blame_tolerance(gg_arena *arena, const json_t *strict, const json_t *loose,
                            gg_strings *reasons) {
    int count;
    const json_t **worst = gg_field_worst_tensors(arena, strict, &count), *tensor;
    if (!count || !gg_equal(gg_field_text(worst[0], "status"), "fail")) {
        gg_strings_add(arena, reasons, "no output changes beyond its noise");
        return;
    }
    size_t i;
    json_array_foreach (json_object_get(loose, "tensors"), i, tensor)
        if (gg_equal(gg_field_text(tensor, "name"), gg_field_text(worst[0], "name")))
            gg_strings_add(arena, reasons,
                           gg_format(arena, "rtol %.3g and atol %.3g allow it (%s)",
                                     gg_field_number(tensor, "rtol"),
                                     gg_field_number(tensor, "atol"),
                                     gg_field_text(tensor, "rule")));
}

static const char *explain_miss(gg_arena *arena, const gg_settings *settings, const gg_job *job,
                                gg_worker *worker, const json_t *strict) {
    if (settings->no_grad &&
        gg_equal(gg_field_text(json_object_get(strict, "culprit"), "phase"), "backward"))
        return "--no-grad leaves out the backward pass";
    gg_strings reasons = {0};
    if (settings->no_node_checks)
        gg_strings_add(arena, &reasons, "--no-node-checks turns off the check that finds it");
    else
        blame_precision(arena, settings, job, worker->spec, &reasons);
    json_t *loose = gg_judge(settings, job, worker);
    blame_tolerance(arena, strict, loose, &reasons);
    json_decref(loose);
    return gg_strings_join(arena, &reasons, ", and ");
}

static void conclude(json_t *json, const char *outcome, const char *why, bool scored) {
    gg_result_set_text(json, "outcome", outcome);
    gg_result_set_text(json, "why", why);
    json_object_set_new(json, "scored", json_boolean(scored));
}

static void judge_survivor(gg_arena *arena, const gg_settings *settings, const gg_mutant *mutant,
                           gg_worker *worker, const gg_job **shown_by, json_t *json) {
    gg_settings strict = {
        .dims = settings->dims, .timeout = settings->timeout, .no_case_rules = true};
    json_t *result = first_failure(&strict, mutant, worker, shown_by);
    if (result)
        conclude(json, "missed", explain_miss(arena, settings, *shown_by, worker, result), true);
    else if (mutant->needs)
        conclude(json, "not_reached", gg_format(arena, "no case has %s", mutant->needs), true);
    else
        conclude(json, "not_reached", "it changes no value beyond rounding", false);
    json_decref(result);
}

json_t *gg_mutant_judge(const gg_settings *settings, const gg_mutant *mutant, gg_worker *worker,
                        const gg_job **shown_by) {
    gg_arena arena = {0};
    json_t *json = json_pack("{ss so ss}", "fault", mutant->fault, "op",
                             gg_json_text(gg_strings_join(&arena, &mutant->operators, " ")),
                             "phase", gg_strings_join(&arena, &mutant->phases, " "));
    gg_result_set_text(json, "node", mutant->node);
    if (mutant->node)
        json_object_set_new(json, "factor", json_real(mutant->factor));
    *shown_by = mutant->node ? mutant->jobs[0] : NULL;
    json_t *result = mutant->no_kernel ? NULL : first_failure(settings, mutant, worker, shown_by);
    if (result) {
        conclude(json, "caught", NULL, true);
        json_object_set_new(json, "right_culprit", json_boolean(is_blamed(mutant, result)));
    } else if (mutant->no_kernel) {
        conclude(json, "not_reached", mutant->no_kernel, false);
    } else {
        judge_survivor(&arena, settings, mutant, worker, shown_by, json);
    }
    gg_result_set_text(json, "case", *shown_by ? (*shown_by)->origin->name : NULL);
    json_decref(result);
    gg_arena_free(&arena);
    return json;
}

json_t *gg_mutation_score(json_t *mutants) {
    int scored = 0, caught = 0, right = 0, missed = 0, not_reached = 0;
    size_t i;
    const json_t *mutant;
    json_array_foreach (mutants, i, mutant) {
        const char *outcome = gg_field_text(mutant, "outcome");
        bool counts = json_is_true(json_object_get(mutant, "scored"));
        scored += counts;
        caught += gg_equal(outcome, "caught");
        right += json_is_true(json_object_get(mutant, "right_culprit"));
        missed += gg_equal(outcome, "missed");
        not_reached += counts && gg_equal(outcome, "not_reached");
    }
    return json_pack("{sf si si si si si si so}", "score", scored ? (double)caught / scored : 0,
                     "scored", scored, "caught", caught, "right_culprit", right, "missed", missed,
                     "not_reached", not_reached, "unscored", (int)json_array_size(mutants) - scored,
                     "mutants", mutants);
}
