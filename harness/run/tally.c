// From rounds to an outcome, and the message that says why.
#include "harness/run/tally.h"

static void fail(gg_tally *t, const char *why) {
    t->failed = true;
    gg_result_say(t->result, "%s", why);
}

static bool ran_on_backend(const gg_device_run *run, const gg_operation *operation) {
    bool ran = run->ran_on[operation->id] == GG_RAN_WHOLE;
    for (int i = 0; i < operation->body.count; i++)
        ran |= !gg_operation_is_bookkeeping(operation->body.items[i]) &&
               ran_on_backend(run, operation->body.items[i]);
    return ran;
}

// Bookkeeping counts only in a case that has nothing else.
static bool backend_worked(const gg_device_run *run) {
    bool any_work = false, ran_work = false, ran_any = false;
    const gg_operations *top = &run->traced->program->top;
    for (int i = 0; i < run->traced->model_operations; i++) {
        const gg_operation *operation = top->items[i];
        bool ran = ran_on_backend(run, operation), work = !gg_operation_is_bookkeeping(operation);
        any_work |= work;
        ran_work |= ran && work;
        ran_any |= ran;
    }
    return run->is_reference || run->has_unseen_work || (any_work ? ran_work : ran_any);
}

static void explain_failure(gg_tally *t, const gg_round_record *record) {
    const gg_traced_case *traced = &record->traced;
    const gg_result_culprit *culprit = t->result->culprit;
    if (culprit)
        fail(t, gg_format(t->arena, "node '%s' (%s, %s): %s", culprit->site.node, culprit->site.op,
                          gg_phase_name(culprit->site.phase), culprit->message));
    if (traced->mismatch)
        fail(t, traced->mismatch);
    if (!t->backend_worked) // the reference against a recording is no verdict on the backend
        return;
    const gg_tensor_verdict *v = gg_first_failure(&record->verdict, traced->target_count);
    if (v && !t->failed)
        fail(t, gg_failure_text(t->arena, v));
}

static void check_own_backward(gg_tally *t, const gg_device_run *run) {
    const gg_operations *top = &run->traced->program->top;
    for (int i = 0; i < top->count && !t->failed && run->complete && !run->is_reference; i++) {
        const gg_operation *step = top->items[i];
        const gg_node *node = step->role == GG_BACKWARD ? step->forward->call.node : NULL;
        if (node && run->ran_on[step->id] != GG_RAN_WHOLE &&
            (gg_any_glob_matches(&t->options->require_backward, node->op_type) ||
             gg_any_glob_matches(&t->options->require_backward, gg_node_operator(t->arena, node))))
            fail(t, gg_format(
                        t->arena,
                        "--require-backward: node '%s' (%s) did not use the backend's own backward",
                        node->name, node->op_type));
    }
}

static void count_tensors(gg_tally *t, const gg_round_record *record) {
    if (record->run.stopped && !t->unjudged)
        t->unjudged = gg_format(t->arena, "%s", record->run.stopped);
    for (int i = 0; record->verdict.tensors && i < record->traced.target_count; i++) {
        const gg_tensor_verdict *v = &record->verdict.tensors[i];
        t->anything_compared |= v->compared;
        bool is_unseen = v->status == GG_TENSOR_UNJUDGED && !record->verdict.is_covered[i];
        t->judged += v->name && !is_unseen;
        t->unseen += is_unseen;
        if (is_unseen && !t->unjudged)
            t->unjudged = gg_format(t->arena, "%s is unjudged: %s", v->name, v->message);
    }
}

void gg_tally_round(gg_tally *t, const gg_round_record *record, gg_status status) {
    gg_result_add_round(t->result, record);
    if (t->options->list_work)
        gg_result_add_work(t->result, record);
    t->error_is_told = status != GG_OK && record->run.culprit.is_error;
    t->backend_worked |= backend_worked(&record->run);
    count_tensors(t, record);
    explain_failure(t, record);
    check_own_backward(t, &record->run);
    if (status == GG_OK && t->options->finite_differences &&
        gg_check_gradients(&record->traced, &t->probes) != GG_OK)
        fail(t, gg_error_message());
}

static const char *fallback_names(const gg_tally *t) {
    gg_strings names = {0};
    for (int i = 0; i < t->result->operator_count; i++)
        if (t->result->operators[i].fallbacks)
            gg_strings_add(t->arena, &names, t->result->operators[i].name);
    return gg_strings_join(t->arena, &names, ", ");
}

static void report_probes(gg_tally *t) {
    if (t->probes.agreed || t->probes.skipped)
        gg_result_say(t->result,
                      "finite differences agree at %d of %d probes; any others are at kinks",
                      t->probes.agreed, t->probes.agreed + t->probes.skipped);
    t->result->probed = true;
    t->result->probes_agreed = t->probes.agreed;
}

// The outcome of a job in which nothing failed.
static gg_outcome conclude(gg_tally *t) {
    gg_result *result = t->result;
    if (t->skipped) {
        gg_result_say(result, "%s", t->skipped);
        return GG_OUTCOME_SKIPPED;
    }
    const char *fallback = fallback_names(t);
    if (!t->backend_worked) {
        gg_result_say(result, "the backend ran none of it: %s%s",
                      fallback[0] ? "it lacks " : "its nodes are the harness's work", fallback);
        return GG_OUTCOME_UNSUPPORTED;
    }
    if (t->unjudged && t->unseen >= t->judged) {
        gg_result_say(result, "%s could be judged: %s", t->judged ? "too little" : "nothing",
                      t->unjudged);
        return GG_OUTCOME_UNSUPPORTED;
    }
    if (t->options->no_fallback && (fallback[0] || t->unjudged)) {
        gg_result_say(result, "--no-fallback: %s%s", fallback[0] ? fallback : t->unjudged,
                      fallback[0] ? " ran on the reference" : "");
        return GG_OUTCOME_FAIL;
    }
    if (t->options->finite_differences)
        report_probes(t);
    if (t->is_reference && !t->anything_compared && !t->probes.agreed)
        gg_result_say(result, "nothing was compared: the case has no recorded values");
    return GG_OUTCOME_PASS;
}

static void report_sample(const gg_tally *t) {
    gg_result *result = t->result;
    const gg_sampling *seen = &result->sampled;
    gg_result_remark(
        result, &result->notes,
        gg_format(t->arena,
                  "sampled: %lld of %lld node checks took about %lld elements of each result, "
                  "with its edges, last tiles and largest element, and the others all; that is "
                  "%.3g%% of the elements. Nothing was compared end to end",
                  (long long)seen->nodes, (long long)result->nodes_checked,
                  (long long)result->sample, 100 * (double)seen->checked / (double)seen->of_all));
}

void gg_tally_finish(gg_tally *t, gg_status status) {
    if (t->result->sampled.of_all)
        report_sample(t);
    if (status != GG_OK && !(t->error_is_told && gg_is_backends_fault(status)))
        gg_result_say(t->result, "%s", gg_error_message());
    gg_outcome outcome = status == GG_CRASHED                   ? GG_OUTCOME_CRASH
                         : status == GG_TIMED_OUT               ? GG_OUTCOME_TIMEOUT
                         : status == GG_MISBEHAVED || t->failed ? GG_OUTCOME_FAIL
                         : status == GG_UNSUPPORTED             ? GG_OUTCOME_UNSUPPORTED
                         : status != GG_OK                      ? GG_OUTCOME_ERROR
                                                                : conclude(t);
    t->result->outcome =
        outcome == GG_OUTCOME_UNSUPPORTED && t->options->no_fallback ? GG_OUTCOME_FAIL : outcome;
}
