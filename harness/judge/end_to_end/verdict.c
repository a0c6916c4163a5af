// The status of each tensor, end to end: its comparison, and what that comparison is worth.
#include "harness/judge/end_to_end/own_draws.h"
#include "harness/judge/end_to_end/sampled.h"
#include "harness/judge/end_to_end/targets.h"
#include "harness/judge/end_to_end/vouched.h"
#include "harness/judge/explain.h"
#include "harness/judge/footprint.h"
#include "harness/judge/noise/hidden_codes.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

typedef struct {
    gg_reference_run ref;
    const gg_tensor **actual; // by target; NULL where nothing is compared
    bool **reached;           // by a draw
    bool nodes_speak;         // every node passed, and that counts for what they gave
} judging;

const gg_tensor_verdict *gg_first_failure(const gg_verdict *verdict, int count) {
    for (int i = 0; verdict->tensors && i < count; i++)
        if (verdict->tensors[i].status == GG_TENSOR_FAIL)
            return &verdict->tensors[i];
    return NULL;
}

gg_scores gg_verdict_score(gg_arena *arena, const gg_verdict *verdict, int target,
                           const gg_tensor *actual) {
    return gg_score_by_tolerance(arena, &verdict->tensors[target], &verdict->noisy[target], actual);
}

bool gg_verdict_rejects(const gg_verdict *verdict, int target, const gg_tensor *actual) {
    gg_arena scratch = {0};
    bool rejects = gg_verdict_score(&scratch, verdict, target, actual).comparison.used > 1;
    gg_arena_free(&scratch);
    return rejects;
}

// What a draw reaches is open, and so is what the checked nodes rightly made infinite or NaN.
static const bool *open_elements(const judging *j, int index) {
    const gg_device_run *run = j->ref.run;
    const gg_tensor *expected = j->ref.results[index],
                    *checked = j->nodes_speak ? run->checked[index] : NULL;
    bool *open = NULL;
    for (int64_t i = 0; checked && checked->count == expected->count && i < checked->count; i++) {
        if (isfinite(checked->real[i]) == isfinite(expected->real[i]))
            continue;
        if (!open)
            open = j->reached[index]
                       ? gg_arena_copy(run->arena, j->reached[index], checked->count, sizeof *open)
                       : GG_NEW(run->arena, bool, checked->count);
        open[i] = true;
    }
    return open ? open : j->reached[index];
}

// A recording was computed by other formulas, and no node check has seen them.
static void plan_noise(const judging *j, int index, bool thorough) {
    const gg_tensor_verdict *v = &j->ref.verdict->tensors[index];
    gg_noisy_tensor *t = &j->ref.verdict->noisy[index];
    t->noise = gg_reference_noise(&j->ref, j->ref.results[index]);
    t->slack.open = open_elements(j, index);
    if (j->ref.run->traced->targets[index].recorded)
        t->slack.atol = gg_peak_allowance(t->noise.type, v->peak);
    gg_plan_noise(v, t, j->actual[index], thorough);
}

// The two checks agree: what nodes that all passed gave is right, however far from the reference
// their errors took it. A production run is then held to that.
static void defer_to_nodes(const judging *j, int index, gg_scores *scores) {
    const gg_device_run *run = j->ref.run;
    const gg_tensor *checked = run->checked[index], *actual = j->actual[index];
    if (run->traced->targets[index].recorded ||
        gg_compare_form(run->arena, actual->type, &actual->shape, checked))
        return;
    gg_arena scratch = {0};
    gg_scores against = gg_score_by_noise(&scratch, &j->ref.verdict->noisy[index], checked, actual);
    gg_arena_free(&scratch);
    if (against.comparison.used > 1)
        return;
    j->ref.verdict->tensors[index].status = GG_TENSOR_PASS;
    j->ref.verdict->tensors[index].message = gg_format(
        run->arena, "it is at %.3gx its limit, but every node that led to it is within its bound",
        scores->comparison.used);
    scores->comparison.used = fmax(against.comparison.used, run->node_used);
    scores->comparison.over = 0;
    for (gg_test_kind test = 0; test < GG_TEST_COUNT; test++)
        scores->shares[test] = against.shares[test];
}

// Numbers that were written by hand fail, though `auto` would not.
static void examine_stated_failure(const judging *j, int index) {
    const gg_device_run *run = j->ref.run;
    gg_tensor_verdict *v = &j->ref.verdict->tensors[index];
    gg_noise_plan shown = gg_reference_plan(&j->ref);
    shown.hiding = GG_NOTHING_HIDDEN;
    bool *chosen = GG_NEW(run->arena, bool, run->traced->target_count);
    chosen[index] = true;
    if (gg_used_under(gg_source_of(&shown), j->ref.verdict->noisy, chosen) > 1) {
        v->status = GG_TENSOR_UNJUDGED;
        v->message = "an input is within rounding of a kink whose branch the backend does not "
                     "show; `auto` allows for that, and would pass";
    } else if (run->nodes_checked) {
        v->message = gg_format(
            run->arena,
            "the tolerance is tighter than rounding allows: every node is within its bound, "
            "and `auto` would pass; rtol %g with atol %.2g would hold",
            v->rtol, 1.05 * v->auto_atol);
    }
}

static const char *why_open(const judging *j, int index) {
    const gg_device_run *run = j->ref.run;
    return j->reached[index] ? run->unjudged[run->traced->targets[index].value->id].reason
           : run->overflow
               ? run->overflow
               : "rounding makes some elements overflow, or the specification leaves them open";
}

static gg_comparison judge_floats(const judging *j, int index) {
    gg_device_run *run = j->ref.run;
    gg_tensor_verdict *v = &j->ref.verdict->tensors[index];
    const gg_noisy_tensor *t = &j->ref.verdict->noisy[index];
    gg_scores scores = gg_read_noise(v, t, j->actual[index]);
    if (v->status == GG_TENSOR_FAIL && gg_is_automatic(v) && j->nodes_speak)
        defer_to_nodes(j, index, &scores);
    gg_note_limits(run, scores.shares);
    if (v->status == GG_TENSOR_FAIL) {
        if (!gg_is_automatic(v) && t->scores.comparison.used <= 1 && !run->culprit.operation)
            examine_stated_failure(j, index);
    } else if (j->reached[index] && gg_no_draw_explains(&j->ref, index, j->reached[index])) {
        v->status = GG_TENSOR_FAIL;
        v->message = "it depends on random numbers, but none of them makes it infinite or NaN";
        return gg_compare(t->expected, j->actual[index], &(gg_allowance){.atol = DBL_MAX});
    } else {
        gg_note_resolution(run->arena, v, t);
        gg_note_open_elements(run->arena, v, t, &scores.comparison, why_open(j, index),
                              j->reached[index]);
    }
    return scores.comparison;
}

// A run as in production does not show its branches, and an integer may be one.
static gg_comparison judge_integers(const judging *j, int index) {
    const gg_device_run *run = j->ref.run;
    const gg_target *target = &run->traced->targets[index];
    const gg_tensor *expected = j->ref.verdict->expected[index], *actual = j->actual[index];
    gg_noise_plan plan = gg_reference_plan(&j->ref);
    if (run->has_unseen_work && !target->recorded)
        j->ref.verdict->branches_followed +=
            gg_follow_hidden_codes(run->arena, &plan, index, actual, &expected);
    j->ref.verdict->noisy[index].expected = expected;
    gg_comparison c = gg_compare(expected, actual, &(gg_allowance){0});
    if (!c.over || !target->recorded)
        return c;
    c = gg_compare(expected, actual, &(gg_allowance){.open = gg_left_open(run->arena, target)});
    if (c.excused && !c.over)
        j->ref.verdict->tensors[index].message =
            gg_format(run->arena, "%" PRId64 " elements differ that the specification leaves open",
                      c.excused);
    return c;
}

static void judge_target(const judging *j, int index) {
    gg_device_run *run = j->ref.run;
    gg_tensor_verdict *v = &j->ref.verdict->tensors[index];
    const gg_tensor *expected = j->ref.verdict->expected[index], *actual = j->actual[index];
    gg_comparison c = gg_is_real(actual->type) ? judge_floats(j, index) : judge_integers(j, index);
    v->worst = gg_worst_of(run->arena, &c, expected, actual);
    if (!gg_is_real(actual->type) && c.over)
        v->status = GG_TENSOR_FAIL;
    gg_unjudged why = run->unjudged[run->traced->targets[index].value->id];
    if (why.reason && !j->reached[index]) {
        v->status = GG_TENSOR_UNJUDGED;
        v->message = why.reason;
    }
    // In a graph-level backend's exposed run, a random node may have shown its draw.
    j->ref.verdict->is_covered[index] =
        gg_nodes_cover(run, index) && (!why.reason || (j->reached[index] && run->has_unseen_work));
}

static double used_under(void *context, const gg_arithmetic *trial) {
    const judging *j = context;
    gg_pass_context under = gg_context_under(&j->ref.context, trial);
    gg_noise_plan plan = gg_reference_plan(&j->ref);
    plan.context = &under;
    bool *failing = GG_NEW(j->ref.run->arena, bool, plan.pass.wanted_count);
    for (int i = 0; i < plan.pass.wanted_count; i++)
        failing[i] = j->ref.verdict->tensors[i].status == GG_TENSOR_FAIL;
    return gg_used_under(gg_source_of(&plan), j->ref.verdict->noisy, failing);
}

// Only `auto` would move with a declaration.
static bool may_be_explained(const judging *j) {
    const gg_device_run *run = j->ref.run;
    bool any = false;
    for (int i = 0; i < run->traced->target_count; i++) {
        const gg_tensor_verdict *v = &j->ref.verdict->tensors[i];
        if (v->status == GG_TENSOR_FAIL &&
            !(j->ref.verdict->noisy[i].actual && gg_is_automatic(v) && !j->reached[i]))
            return false;
        any |= v->status == GG_TENSOR_FAIL;
    }
    return any && run->explains && !run->culprit.operation && !run->is_reference &&
           run->traced->program->top.count;
}

static gg_status widen_target(gg_device_run *run, int index) {
    bool is_checked = run->checked && gg_same_bits(run->checked[index], run->actual[index]);
    GG_TRY(gg_tensors_widen(run->arena, &run->actual[index], 1));
    if (is_checked)
        run->checked[index] = run->actual[index];
    return run->checked ? gg_tensors_widen(run->arena, &run->checked[index], 1) : GG_OK;
}

static gg_status judge_targets(judging *j, bool thorough) {
    gg_device_run *run = j->ref.run;
    int count = run->traced->target_count;
    for (int i = 0; i < count; i++) {
        bool is_judged = j->ref.verdict->is_covered[i];
        if (!is_judged || !run->releases)
            GG_TRY(widen_target(run, i));
        if (is_judged)
            continue;
        GG_TRY(gg_start_target(&j->ref, i, &j->actual[i]));
        j->ref.verdict->noisy[i].expected = j->ref.verdict->expected[i];
        // An 8- or 4-bit float is a quantised value, and as exact as an integer.
        if (j->actual[i] && gg_is_real(j->actual[i]->type))
            plan_noise(j, i, thorough);
    }
    // Where a node has failed, or none can, more passes would not change the result.
    bool decides = !run->culprit.operation &&
                   (!j->nodes_speak || run->has_unseen_work || run->traced->data.output_count);
    gg_noise_plan plan = gg_reference_plan(&j->ref);
    GG_TRY(gg_judge_by_noise(run->arena, gg_source_of(&plan), j->ref.verdict->noisy,
                             thorough ? GG_FEW_PASSES : 1,
                             decides                                 ? GG_MOST_PASSES
                             : gg_is_large(run->traced) && !thorough ? GG_FEWER_PASSES
                                                                     : GG_FEW_PASSES));
    for (int i = 0; i < count; i++)
        if (j->actual[i])
            judge_target(j, i);
    if (may_be_explained(j))
        run->explained_by =
            gg_explain(run->arena, &run->context.arithmetic[run->traced->program->top.items[0]->id],
                       used_under, j);
    return GG_OK;
}

gg_status gg_reach_verdict(gg_device_run *run, bool thorough, gg_verdict *verdict) {
    int count = run->traced->target_count;
    *verdict = (gg_verdict){.tensors = GG_NEW(run->arena, gg_tensor_verdict, count),
                            .expected = GG_NEW(run->arena, gg_tensor *, count),
                            .noisy = GG_NEW(run->arena, gg_noisy_tensor, count),
                            .is_covered = GG_NEW(run->arena, bool, count)};
    if (run->sample) {
        gg_list_sampled(run, verdict);
        return GG_OK;
    }
    judging j = {.ref = {.run = run, .verdict = verdict, .context = run->context},
                 .actual = GG_NEW(run->arena, const gg_tensor *, count),
                 .nodes_speak = gg_all_nodes_passed(run) && !thorough};
    j.ref.context.stored = run->stored;
    j.ref.context.shifts = run->shifts;
    if (run->traced->data.output_count)
        gg_leave_random_unjudged(run, "the recorded values could not be compared");
    if (j.nodes_speak && gg_nodes_vouch(run))
        j.ref.preview = gg_judge_vouched;
    GG_TRY(gg_reference_settle(&j.ref));
    j.reached = gg_reached_by_draws(&j.ref);
    GG_TRY(judge_targets(&j, thorough));
    verdict->branches_followed += run->subgradients;
    for (int f = 0; f < j.ref.exact.flip_count; f++)
        verdict->branches_followed += j.ref.exact.flips[f].elements;
    return GG_OK;
}
