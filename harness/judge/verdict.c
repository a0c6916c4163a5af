// End to end. The reference follows the backend's branches, and noise then shows whether each was
// within rounding. Noise is measured only as far as the verdict needs it.
#include "harness/judge/verdict.h"

#include "reference/bound.h"

#include <math.h>

static const double onnx_rtol = 1e-3, onnx_atol = 1e-7, onnx_bfloat16_rtol = 0x1p-6;

// Past this share of an `auto` allowance the noise is measured again, as it is before a failure, so
// that the share which a report shows is a true margin.
static const double close_call = 0.5;

typedef enum { UNMEASURED, MEASURED_ONCE, MEASURED_AGAIN } measurement;

typedef struct {
    gg_observation *o;
    gg_verdict *verdict;
    gg_world world;
    gg_exact_pass exact;

    // The targets, and then the floating inputs of the kernels at which a branch was followed.
    gg_value **watched;
    gg_tensor **exact_values;
    gg_noise *noise;
    int watched_count;
    measurement measured;
    bool thorough;
} judging;

gg_status gg_observe_reference(gg_observation *o) {
    const gg_trial *trial = o->trial;
    o->world.float64 |= !trial->problem->rounded_constants;
    o->complete = o->is_reference = true;
    gg_exact_pass exact = {{.wanted = gg_trial_values(trial), .wanted_count = trial->target_count},
                           NULL,
                           o->branches,
                           o->arena,
                           o->arena};
    return gg_simulate_exact(&o->world, &exact, o->actual);
}

static void watch(judging *j, gg_value *value, gg_tensor *exact) {
    int count = j->watched_count;
    GG_PUSH(j->o->arena, j->exact_values, count, exact);
    GG_PUSH(j->o->arena, j->watched, j->watched_count, value);
}

// A recording knows nothing of the backend's branches, so it moves by what they change.
static gg_status adjust_recordings(judging *j) {
    gg_observation *o = j->o;
    const gg_trial *trial = o->trial;
    gg_tensor **plain = NULL;
    for (int i = 0; i < trial->target_count; i++) {
        gg_tensor *recorded = trial->targets[i].recorded, *followed = j->exact_values[i];
        gg_tensor **expected = &j->verdict->expected[i];
        *expected = recorded ? recorded : followed;
        if (!recorded || !followed || !gg_is_real(followed->type) || !gg_is_real(recorded->type) ||
            recorded->count != followed->count || !(j->exact.flip_count || o->subgradients))
            continue;
        if (!plain) {
            plain = GG_NEW(o->arena, gg_tensor *, trial->target_count);
            GG_TRY(gg_simulate_exact(
                &o->world, &(gg_exact_pass){j->exact.pass, .results_in = o->arena}, plain));
        }
        GG_TRY(gg_tensor_copy(recorded, expected));
        gg_tensor_keep(o->arena, *expected);
        for (int64_t k = 0; k < recorded->count; k++)
            if (isfinite(followed->real[k] - plain[i]->real[k]))
                (*expected)->real[k] += followed->real[k] - plain[i]->real[k];
    }
    return GG_OK;
}

static gg_status run_reference(judging *j) {
    gg_observation *o = j->o;
    const gg_trial *trial = o->trial;
    gg_value **values = gg_trial_values(trial);
    gg_tensor **results = o->actual;
    j->exact = (gg_exact_pass){{.wanted = values, .wanted_count = trial->target_count},
                               o->branches,
                               o->branches,
                               o->arena,
                               o->arena};
    if (!o->is_reference) {
        j->exact.record = GG_NEW(o->arena, gg_branch *, trial->program->operation_count);
        GG_TRY(gg_simulate_exact(&j->world, &j->exact,
                                 results = GG_NEW(o->arena, gg_tensor *, trial->target_count)));
    }
    j->watched = NULL;
    j->exact_values = NULL;
    j->watched_count = 0;
    for (int i = 0; i < trial->target_count; i++)
        watch(j, values[i], results[i]);
    for (int f = 0; f < j->exact.flip_count; f++) {
        const gg_operation *kernel = j->exact.flips[f].kernel;
        const gg_branch *own = j->exact.record[kernel->id];
        for (int i = 0; i < kernel->input_count; i++)
            watch(j, own && own->inputs[i] ? kernel->inputs[i] : NULL, own ? own->inputs[i] : NULL);
    }
    j->noise = GG_NEW(o->arena, gg_noise, j->watched_count);
    j->measured = UNMEASURED;
    return adjust_recordings(j);
}

// Where every node passed its own check, the second measurement gives each the whole of its bound,
// so that the two checks cannot disagree. Otherwise it gives a quarter of that, and only where
// terms cancel so much that the rounding of the peak does not cover it.
static gg_status measure(judging *j, measurement level) {
    gg_observation *o = j->o;
    bool vouched = o->is_reference || (!j->thorough && o->nodes_checked && !o->culprit.operation &&
                                       !o->has_unseen_work);
    double share = GG_BOUND_FACTOR / gg_noise_factor(GG_FLOAT32) / (vouched ? 1 : 4);
    for (; j->measured < level; j->measured++) {
        gg_noise_plan plan = {{.wanted = j->watched, .wanted_count = j->watched_count},
                              j->exact_values,
                              j->exact.record,
                              .share = j->measured == UNMEASURED ? 0 : share,
                              .only_past_peak = !vouched};
        GG_TRY(gg_measure_noise(o->arena, &j->world, &plan, j->noise));
    }
    return GG_OK;
}

static gg_dtype judged_type(const judging *j, int index) {
    return j->o->is_reference && j->o->world.float64 ? GG_FLOAT64 : j->watched[index]->type;
}

static double noise_of(const judging *j, int index) {
    return fmax(j->noise[index].largest,
                gg_noise_floor(judged_type(j, index), gg_tensor_peak(j->exact_values[index])));
}

static double auto_allowance(const judging *j, int index) {
    gg_dtype type = judged_type(j, index);
    return gg_noise_factor(type) * noise_of(j, index) + gg_smallest_normal(type);
}

// Counts the flips whose inputs are further from the backend's than rounding explains. With
// `forget`, the reference no longer follows the backend there.
static int count_far_flips(judging *j, bool forget) {
    int far = 0, index = j->o->trial->target_count;
    for (int f = 0; f < j->exact.flip_count; f++) {
        const gg_flip *flip = &j->exact.flips[f];
        double allowed = 0;
        bool overflows = false;
        for (int i = 0; i < flip->kernel->input_count; i++, index++)
            if (j->watched[index]) {
                allowed = fmax(allowed, auto_allowance(j, index));
                overflows |= j->noise[index].open != NULL;
            }
        if (flip->distance <= allowed || (overflows && j->o->overflow))
            continue;
        far++;
        if (forget)
            j->o->branches[flip->kernel->id] = NULL;
    }
    return far;
}

static gg_status settle_branches(judging *j) {
    for (;;) {
        GG_TRY(run_reference(j));
        if (j->exact.flip_count)
            GG_TRY(measure(j, MEASURED_ONCE));
        if (count_far_flips(j, false) && !j->o->culprit.operation)
            GG_TRY(measure(j, MEASURED_AGAIN));
        if (!count_far_flips(j, true))
            return GG_OK;
    }
}

static gg_tolerance tolerance_of(const judging *j, const gg_target *target) {
    const gg_problem *problem = j->o->trial->problem;
    gg_tolerance tolerance = {{true, true, 0}, {true, true, 0}, "default"};
    bool narrow = target->recorded && gg_is_floating(target->recorded->type) &&
                  target->recorded->type != GG_FLOAT64;
    bool stated =
        target->recorded && !(isnan(problem->recorded_rtol) && isnan(problem->recorded_atol));
    if (narrow || stated) {
        double rtol = target->recorded->type == GG_BFLOAT16 ? onnx_bfloat16_rtol : onnx_rtol;
        tolerance.rtol = (gg_setting){
            true, false, isnan(problem->recorded_rtol) ? rtol : problem->recorded_rtol};
        tolerance.atol = (gg_setting){
            true, false, isnan(problem->recorded_atol) ? onnx_atol : problem->recorded_atol};
        tolerance.place = stated ? gg_format(j->o->arena, "%s/data.json", problem->origin->path)
                                 : "ONNX's default for recordings";
    }
    gg_rules_apply(j->world.rules, target->name, narrow || stated, &tolerance);
    if (target->value && !gg_is_floating(target->value->type))
        return (gg_tolerance){.place = "integers and booleans must be equal"};
    return tolerance;
}

static bool zeros_would_pass(const gg_tensor *expected, const gg_tensor_verdict *v) {
    for (int64_t i = 0; i < expected->count; i++)
        if (!(fabs(expected->real[i]) * (1 - v->rtol) <= v->atol))
            return false;
    return true;
}

// A check that zeros would pass says nothing, unless zeros are the right answer.
static gg_status note_if_toothless(judging *j, int index, gg_tensor_verdict *v) {
    gg_arena *arena = j->o->arena;
    if (v->peak == 0 || !zeros_would_pass(j->verdict->expected[index], v))
        return GG_OK;
    GG_TRY(measure(j, MEASURED_ONCE));
    gg_dtype type = judged_type(j, index);
    double allowed = auto_allowance(j, index);
    // A half type's noise is that of single roundings, but the reference rounds each term of a sum.
    double room = gg_dtype_bytes(type) == 2 ? 0x1p14 : 64;
    double in_float64 = room * allowed * gg_unit_roundoff(GG_FLOAT64) / gg_unit_roundoff(type);
    if (v->peak > allowed) {
        v->warning = gg_format(
            arena,
            "%s: a tensor of zeros would pass rtol %g, atol %g (%s), though the values reach %.3g",
            v->name, v->rtol, v->atol, v->tolerance.place, v->peak);
    } else if (v->peak > in_float64) {
        v->status = GG_TENSOR_UNJUDGED;
        v->message =
            gg_format(arena, "drowned in rounding noise: the values reach %.3g, and the noise %.3g",
                      v->peak, noise_of(j, index));
    }
    return GG_OK;
}

static gg_comparison compare_within(const judging *j, int index, const gg_tensor *actual,
                                    double rtol, double atol) {
    return gg_compare(j->verdict->expected[index], actual,
                      &(gg_allowance){rtol, atol, .open = j->noise[index].open});
}

static gg_comparison compare_by_rule(const judging *j, int index, const gg_tensor *actual,
                                     gg_tensor_verdict *v) {
    const gg_tolerance *t = &v->tolerance;
    double allowed = j->measured ? auto_allowance(j, index) : 0;
    v->atol = t->atol.automatic ? allowed : t->atol.value;
    v->rtol = !t->rtol.automatic                  ? t->rtol.value
              : t->atol.automatic || v->peak == 0 ? 0
                                                  : allowed / v->peak;
    return compare_within(j, index, actual, v->rtol, v->atol);
}

static gg_status compare_floats(judging *j, int index, const gg_tensor *actual,
                                gg_tensor_verdict *v, gg_comparison *c) {
    gg_observation *o = j->o;
    bool automatic = v->tolerance.rtol.automatic || v->tolerance.atol.automatic;
    if (automatic)
        GG_TRY(measure(j, MEASURED_ONCE));
    *c = compare_by_rule(j, index, actual, v);
    for (measurement level = j->measured + 1; (c->over || (automatic && c->used > close_call)) &&
                                              level <= MEASURED_AGAIN && !o->culprit.operation;
         level++) {
        GG_TRY(measure(j, level));
        *c = compare_by_rule(j, index, actual, v);
    }
    if (c->over && c->over == c->over_not_finite && o->overflow && o->node_checks &&
        !o->culprit.operation) {
        c->excused = c->over;
        c->over = 0;
    }
    if (!c->over && c->excused) {
        v->status = GG_TENSOR_UNJUDGED;
        v->message =
            o->overflow
                ? o->overflow
                : "rounding makes some elements overflow, or the specification leaves them open";
    } else if (!c->over && c->overflowed) {
        v->message = gg_format(o->arena, "%lld elements rightly overflow %s",
                               (long long)c->overflowed, gg_dtype_name(actual->type));
    }
    if (c->over && !automatic && o->nodes_checked && !o->culprit.operation &&
        !compare_within(j, index, actual, 0, auto_allowance(j, index)).over)
        v->message = gg_format(
            o->arena,
            "the tolerance is tighter than rounding allows: every node is within its bound, "
            "and `auto` would pass; rtol %g with atol %.2g would hold",
            v->rtol, 1.05 * auto_allowance(j, index));
    return c->over || c->excused ? GG_OK : note_if_toothless(j, index, v);
}

// A narrow recording was rounded, so the reference's result is too.
static gg_status round_like(gg_arena *arena, const gg_tensor *recorded, const gg_tensor **actual) {
    gg_tensor *rounded;
    GG_TRY(gg_tensor_copy(*actual, &rounded));
    for (int64_t i = 0; i < rounded->count; i++)
        rounded->real[i] = gg_round(recorded->type, rounded->real[i]);
    *actual = gg_tensor_keep(arena, rounded);
    return GG_OK;
}

// Why the two cannot be compared at all, or NULL.
static const char *mismatch_of(const judging *j, int index) {
    gg_arena *arena = j->o->arena;
    const gg_target *target = &j->o->trial->targets[index];
    const gg_tensor *expected = j->verdict->expected[index], *actual = j->o->actual[index];
    if (!expected)
        return "the backend gives a gradient, but no output depends on this tensor, so it has none";
    if (!actual && target->source)
        return target->value ? "the backend gives no gradient, but there is one"
                             : "a gradient is recorded, but no output depends on this tensor";
    bool widened = target->value && target->recorded && gg_is_real(target->value->type) &&
                   (target->recorded->type == GG_FLOAT64 || j->o->trial->problem->retyped);
    const char *wrong = gg_compare_form(
        arena, widened && gg_is_real(expected->type) ? target->value->type : expected->type,
        &expected->shape, actual);
    return wrong ? gg_format(arena, "it %s", wrong) : NULL;
}

static gg_status judge_tensor(judging *j, int index, gg_tensor_verdict *v) {
    gg_observation *o = j->o;
    const gg_target *target = &o->trial->targets[index];
    const gg_tensor *expected = j->verdict->expected[index], *actual = o->actual[index];
    if (!expected && !actual)
        return GG_OK;
    const gg_tensor *known = actual ? actual : expected;
    *v = (gg_tensor_verdict){target->name,
                             gg_type_text(o->arena, known->type, &known->shape),
                             .compared = !o->is_reference || target->recorded,
                             .tolerance = tolerance_of(j, target),
                             .noise = NAN,
                             .auto_atol = NAN};
    if ((v->message = mismatch_of(j, index))) {
        v->status = GG_TENSOR_FAIL;
        v->worst.used = INFINITY;
        return GG_OK;
    }
    v->peak = gg_tensor_peak(expected);
    if (!v->compared)
        return GG_OK;
    gg_comparison c;
    if (o->is_reference && gg_is_floating(actual->type) && expected->type != GG_FLOAT64)
        GG_TRY(round_like(o->arena, expected, &actual));
    // An 8- or 4-bit float is a quantised value, and as exact as an integer.
    if (gg_is_real(actual->type))
        GG_TRY(compare_floats(j, index, actual, v, &c));
    else
        c = gg_compare(expected, actual, &(gg_allowance){0});
    v->worst = gg_worst_of(o->arena, &c, expected, actual);
    if (c.over)
        v->status = GG_TENSOR_FAIL;
    if (o->doubts[target->value->id]) {
        v->status = GG_TENSOR_UNJUDGED;
        v->message = o->doubts[target->value->id];
    }
    if (j->measured && gg_is_real(actual->type)) {
        v->noise = noise_of(j, index);
        v->auto_atol = auto_allowance(j, index);
    }
    return GG_OK;
}

gg_status gg_reach_verdict(gg_observation *o, bool thorough, gg_verdict *verdict) {
    int count = o->trial->target_count;
    *verdict = (gg_verdict){GG_NEW(o->arena, gg_tensor_verdict, count),
                            GG_NEW(o->arena, gg_tensor *, count), 0};
    judging j = {o, verdict, o->world, .thorough = thorough};
    j.world.stored = o->stored;
    j.world.shifts = o->shifts;
    if (o->trial->data.output_count)
        gg_doubt_random(o, "the recorded values could not be compared");
    GG_TRY(settle_branches(&j));
    if (thorough)
        GG_TRY(measure(&j, MEASURED_AGAIN));
    for (int i = 0; i < count; i++)
        GG_TRY(judge_tensor(&j, i, &verdict->tensors[i]));
    verdict->branches_followed = o->subgradients;
    for (int f = 0; f < j.exact.flip_count; f++)
        verdict->branches_followed += j.exact.flips[f].elements;
    return GG_OK;
}
