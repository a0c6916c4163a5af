// The same tests as end to end, with no node checks beside them.
#include "harness/judge/given.h"

#include "harness/case/arithmetic.h"
#include "harness/judge/error_map.h"
#include "harness/judge/explain.h"
#include "reference/program/bound.h"

#include <math.h>

// The kernel's formula may differ from the specification's by some roundings of float32, of each
// element and of the peak.
enum { ROUNDINGS_OF_PEAK = 2 };

// Other draws alone could take a near miss under its limit.
static const double clear_pass = 0.75;

static const double most_lost_by_cutting = 0x1p-6;

typedef struct {
    gg_arena *arena;
    const gg_given_tensors *given;
    gg_arithmetic arithmetic;
    bool is_trial;
    gg_noisy_tensor *noisy;
    gg_tensor_verdict *verdicts;
} judging;

static gg_status run_pass(const void *context, gg_pass_request *request) {
    const judging *j = context;
    return j->given->run_pass(j->given->context, &j->arithmetic, j->is_trial, request);
}

static gg_noise_source source_of(const judging *j) {
    return (gg_noise_source){run_pass, j, j->given->count};
}

static void start(const judging *j, int i) {
    const gg_given_tensors *given = j->given;
    const gg_tensor *actual = given->actual[i];
    gg_tensor_verdict *v = &j->verdicts[i];
    gg_noisy_tensor *t = &j->noisy[i];
    *v = (gg_tensor_verdict){.name = given->names[i],
                             .type = gg_type_text(j->arena, actual->type, &actual->shape),
                             .compared = true,
                             .tolerance.place = "integers and booleans must be equal",
                             .peak = gg_tensor_peak(given->expected[i]),
                             .noise = NAN,
                             .auto_atol = NAN,
                             .resolution = NAN};
    t->expected = given->expected[i];
    if (!gg_is_real(actual->type))
        return;
    v->tolerance = given->tolerance;
    v->rtol = v->tolerance.rtol.automatic ? 0 : v->tolerance.rtol.value;
    v->atol = v->tolerance.atol.automatic ? 0 : v->tolerance.atol.value;
    double unit = gg_unit_roundoff(actual->type == GG_FLOAT64 ? GG_FLOAT64 : GG_FLOAT32);
    t->noise = (gg_noise){.exact = t->expected, .type = actual->type};
    t->slack =
        (gg_allowance){.rtol = GG_BOUND_FACTOR * unit, .atol = ROUNDINGS_OF_PEAK * unit * v->peak};
    gg_plan_noise(v, t, actual, false);
}

// A quantised value or an index may differ only where a pass says that its branch is in doubt.
static gg_status open_doubtful(const judging *j, int i) {
    int count = j->given->count;
    bool *wanted = GG_NEW(j->arena, bool, count),
         *open = GG_NEW(j->arena, bool, j->given->actual[i]->count);
    gg_pass_request request = {.wanted = wanted,
                               .results = GG_NEW(j->arena, gg_tensor *, count),
                               .is_rounded = GG_NEW(j->arena, bool, count)};
    wanted[i] = true;
    j->noisy[i].slack.open = open;
    do {
        GG_TRY(run_pass(j, &request));
        for (int64_t k = 0; k < request.results[i]->count; k++)
            open[k] |= isnan(request.results[i]->real[k]);
        gg_tensors_release(request.results, count);
    } while (request.hides && ++request.number < GG_MOST_PASSES &&
             gg_compare(j->noisy[i].expected, j->given->actual[i], &j->noisy[i].slack).over);
    return GG_OK;
}

// Only what arithmetic went into has noise.
static gg_status conclude(const judging *j, int i, gg_result *result) {
    gg_tensor_verdict *v = &j->verdicts[i];
    gg_noisy_tensor *t = &j->noisy[i];
    const gg_tensor *actual = j->given->actual[i];
    if (t->actual && !t->is_rounded && gg_is_automatic(v)) {
        *t = (gg_noisy_tensor){.expected = t->expected, .noise.type = actual->type};
        v->tolerance.rtol.automatic = v->tolerance.atol.automatic = false;
        v->tolerance.place = "nothing is computed, so it must be equal";
        v->rtol = fmax(v->rtol, gg_rounding_changes(actual->type, t->expected->real, actual->count)
                                    ? gg_unit_roundoff(actual->type)
                                    : 0);
        v->atol += gg_smallest_normal(actual->type) +
                   (v->rtol > 0 ? gg_last_place(0, gg_dtype_describe(actual->type)->precision,
                                                gg_dtype_describe(actual->type)->min_exponent) /
                                      2
                                : 0);
    }
    if (!gg_is_real(actual->type) && gg_compare(t->expected, actual, &t->slack).over)
        GG_TRY(open_doubtful(j, i));
    gg_scores scores = gg_read_noise(v, t, actual);
    v->worst = gg_worst_of(j->arena, &scores.comparison, t->expected, actual);
    for (gg_test_kind test = 0; test < GG_TEST_COUNT; test++)
        result->limits[test] = fmax(result->limits[test], scores.shares[test]);
    if (v->status != GG_TENSOR_FAIL) {
        gg_note_resolution(j->arena, v, t);
        gg_note_open_elements(j->arena, v, t, &scores.comparison,
                              gg_is_real(actual->type)
                                  ? "rounding makes some elements overflow or leave their domain"
                                  : "rounding alone decides them",
                              false);
    } else if (t->actual && !gg_is_automatic(v) && t->scores.comparison.used <= 1) {
        v->message =
            "the tolerance is tighter than rounding allows: without rtol and atol it would pass";
    }
    gg_result_add_tensor(result, v);
    return GG_OK;
}

static double used_under(void *context, const gg_arithmetic *trial) {
    judging j = *(const judging *)context;
    j.arithmetic = gg_arithmetic_join(j.arithmetic, *trial);
    j.is_trial = true;
    bool *failing = GG_NEW(j.arena, bool, j.given->count);
    for (int i = 0; i < j.given->count; i++) {
        failing[i] = j.verdicts[i].status == GG_TENSOR_FAIL;
        if (failing[i] && !(j.noisy[i].actual && gg_is_automatic(&j.verdicts[i])))
            return INFINITY;
    }
    return gg_used_under(source_of(&j), j.noisy, failing) / clear_pass;
}

// Some arithmetic is coarse enough to cover any small fault. But roundings scatter, over all of a
// tensor, and only cutting them makes it smaller on the whole.
static bool may_be_rounding(const gg_error_map *map, const gg_scores *scores) {
    return !map->is_one_factor && !map->is_local && scores->slope <= 0 &&
           scores->slope >= -most_lost_by_cutting;
}

static void describe_failure(judging *j, int i, gg_result *result) {
    const gg_tensor_verdict *v = &j->verdicts[i];
    const gg_tensor *actual = j->given->actual[i];
    gg_scores scores = gg_score_by_tolerance(j->arena, v, &j->noisy[i], actual);
    gg_result_say(result, "%s", gg_failure_text(j->arena, v));
    gg_result_set_error_map(
        result, gg_map_error(j->arena, v->name, j->noisy[i].expected, actual, &scores.allowance));
    const gg_arithmetic *found = j->given->explains && may_be_rounding(result->error_map, &scores)
                                     ? gg_explain(j->arena, &j->arithmetic, used_under, j)
                                     : NULL;
    if (!found)
        return;
    result->explained_by = GG_NEW(&result->arena, gg_explanation, 1);
    *result->explained_by =
        (gg_explanation){.is_likely = true,
                         .arithmetic = *found,
                         .rule = gg_format(&result->arena, "arithmetic=\"%s\"",
                                           gg_arithmetic_text(j->arena, found))};
}

// A wrong output comes before any gradient, which it may have made wrong.
static bool is_worse(const gg_tensor_verdict *a, const gg_tensor_verdict *b) {
    bool is_gradient = gg_starts_with(a->name, "grad/");
    return is_gradient == gg_starts_with(b->name, "grad/") ? a->worst.used > b->worst.used
                                                           : !is_gradient;
}

gg_status gg_judge_given(gg_arena *arena, const gg_given_tensors *given, gg_result *result,
                         bool *fails) {
    judging j = {.arena = arena,
                 .given = given,
                 .arithmetic = given->arithmetic,
                 .noisy = GG_NEW(arena, gg_noisy_tensor, given->count),
                 .verdicts = GG_NEW(arena, gg_tensor_verdict, given->count)};
    for (int i = 0; i < given->count; i++)
        start(&j, i);
    GG_TRY(gg_judge_by_noise(arena, source_of(&j), j.noisy, 1, GG_MOST_PASSES));
    int worst = -1;
    for (int i = 0; i < given->count; i++) {
        GG_TRY(conclude(&j, i, result));
        if (j.verdicts[i].status == GG_TENSOR_FAIL &&
            (worst < 0 || is_worse(&j.verdicts[i], &j.verdicts[worst])))
            worst = i;
    }
    *fails = worst >= 0;
    if (*fails && !result->error_map)
        describe_failure(&j, worst, result);
    return GG_OK;
}
