// Passes are added in stages, for the tensors that are still in doubt.
#include "harness/judge/noise/measure.h"

#include <math.h>

// After each number of passes: the share of a limit under which a tensor passes, that over
// which more passes cannot save it, and the resolution that is too near to "unjudged" to stop at.
static const struct {
    int passes;
    double clear, hopeless, coarse;
} stages[] = {{1, 0.5, 16, 0.2},
              {GG_FEWER_PASSES, 0.55, 16, 0.2},
              {GG_FEW_PASSES, 0.6, GG_HOPELESS, INFINITY},
              {GG_MOST_PASSES}};

static const double clear_among_many = 0.9;
static const double close_call = 0.4; // either side of the limit

// What float64 leaves of a true zero, in its own roundings.
static const double remains_of_zero = 0x1p10;

bool gg_is_true_zero(const gg_noisy_tensor *t) {
    return t->scores.signal <
           remains_of_zero * gg_unit_roundoff(GG_FLOAT64) / gg_unit_roundoff(t->noise.type);
}

gg_allowance gg_noisy_slack(gg_arena *arena, const gg_noisy_tensor *t) {
    gg_allowance slack = t->slack;
    if (!t->noise.open)
        return slack;
    bool *open = GG_NEW(arena, bool, t->noise.exact->count);
    for (int64_t i = 0; i < t->noise.exact->count; i++)
        open[i] = t->noise.open[i] || (slack.open && slack.open[i]);
    slack.open = open;
    return slack;
}

static gg_tests tests_of(gg_arena *arena, const gg_noisy_tensor *t) {
    gg_tests tests = gg_noise_tests(arena, &t->noise);
    tests.slack = gg_noisy_slack(arena, t);
    return tests;
}

gg_scores gg_score_by_noise(gg_arena *arena, const gg_noisy_tensor *t, const gg_tensor *expected,
                            const gg_tensor *actual) {
    gg_tests tests = tests_of(arena, t);
    return gg_score(arena, expected, actual, t->noise.type, &tests);
}

static void score(gg_arena *arena, gg_noisy_tensor *t) {
    gg_arena scratch = {0};
    gg_tests tests = tests_of(&scratch, t);
    t->scores = gg_score(&scratch, t->expected, t->actual, t->noise.type, &tests);
    t->scores.allowance = (gg_allowance){0};
    t->scores.finding = gg_text_copy(arena, t->scores.finding);
    t->largest_noise = gg_largest_noise(&tests, t->actual->count);
    gg_arena_free(&scratch);
}

typedef struct {
    gg_pass_request request; // first, so that its pointer leads back here
    gg_arena *arena;
    gg_noisy_tensor *tensors;
} adding;

static void add_result(gg_pass_request *request, int index) {
    const adding *to = (adding *)request;
    gg_noise_add(to->arena, &to->tensors[index].noise, request->results[index], request->scale);
    to->tensors[index].is_rounded |= request->is_rounded[index];
    gg_tensors_release(&request->results[index], 1);
}

static gg_status add_pass(gg_arena *arena, gg_arena *scratch, gg_noise_source source,
                          gg_noisy_tensor *tensors, const bool *in_doubt, int number, bool *hides) {
    bool *wanted = GG_NEW(scratch, bool, source.count), any = false;
    for (int i = 0; i < source.count; i++)
        any |= wanted[i] = in_doubt[i] && tensors[i].noise.passes == number;
    if (!any)
        return GG_OK;
    adding to = {{.number = number,
                  .wanted = wanted,
                  .results = GG_NEW(scratch, gg_tensor *, source.count),
                  .is_rounded = GG_NEW(scratch, bool, source.count),
                  .scale = 1,
                  .take = add_result},
                 arena,
                 tensors};
    GG_TRY(source.run(source.context, &to.request));
    *hides |= to.request.hides;
    for (int i = 0; i < source.count; i++)
        if (to.request.results[i])
            add_result(&to.request, i);
    return GG_OK;
}

// Among very many elements, a few passes leave some with far too little noise. More passes would
// lower the element test's share, and are dear, so that test need not be as clear as the others.
static bool is_clear(const gg_noisy_tensor *t, int stage) {
    enum { VERY_MANY = 1 << 19 };
    bool is_large = stage > 0 && t->actual->count >= VERY_MANY;
    for (gg_test_kind test = 0; test < GG_TEST_COUNT; test++)
        if (t->scores.shares[test] >
            (is_large && test == GG_TEST_ELEMENT ? clear_among_many : stages[stage].clear))
            return false;
    return true;
}

static gg_status judge_in_stages(gg_arena *arena, gg_arena *scratch, gg_noise_source source,
                                 gg_noisy_tensor *tensors, int fewest, int most) {
    int count = source.count;
    bool *in_doubt = GG_NEW(scratch, bool, count), hides = false;
    for (int i = 0; i < count; i++)
        in_doubt[i] = tensors[i].actual;
    for (int stage = 0; stage < GG_COUNT(stages) && stages[stage].passes <= most; stage++) {
        if (stages[stage].passes < fewest)
            continue;
        for (int number = 0; number < stages[stage].passes; number++)
            GG_TRY(add_pass(arena, scratch, source, tensors, in_doubt, number, &hides));
        // One pass may be unlucky, and a few may all miss a hidden branch.
        bool may_stop = most < GG_MOST_PASSES || (stages[stage].passes >= GG_FEW_PASSES && !hides);
        for (int i = 0; i < count; i++) {
            if (!in_doubt[i])
                continue;
            const gg_scores *scores = &tensors[i].scores;
            score(arena, &tensors[i]);
            double used = scores->comparison.used;
            bool is_coarse =
                scores->resolution > stages[stage].coarse && !gg_is_true_zero(&tensors[i]);
            in_doubt[i] = (!is_clear(&tensors[i], stage) || is_coarse) &&
                          !(may_stop && used > stages[stage].hopeless);
        }
    }
    return GG_OK;
}

gg_status gg_judge_by_noise(gg_arena *arena, gg_noise_source source, gg_noisy_tensor *tensors,
                            int fewest, int most) {
    gg_arena scratch = {0};
    gg_status status = judge_in_stages(arena, &scratch, source, tensors, fewest, most);
    gg_arena_free(&scratch);
    return status;
}

static double most_used(const gg_noisy_tensor *tensors, int count) {
    double most = 0;
    for (int i = 0; i < count; i++)
        most = fmax(most, tensors[i].scores.comparison.used);
    return most;
}

double gg_used_under(gg_noise_source source, const gg_noisy_tensor *tensors, const bool *chosen) {
    gg_arena arena = {0};
    gg_noisy_tensor *fresh = GG_NEW(&arena, gg_noisy_tensor, source.count);
    for (int i = 0; i < source.count; i++) {
        const gg_noisy_tensor *t = &tensors[i];
        if (chosen[i])
            fresh[i] = (gg_noisy_tensor){.noise = {t->noise.exact, t->noise.type},
                                         .expected = t->expected,
                                         .actual = t->actual,
                                         .slack = t->slack};
    }
    bool ran = gg_judge_by_noise(&arena, source, fresh, 1, 1) == GG_OK;
    if (ran && most_used(fresh, source.count) < GG_HOPELESS)
        ran = gg_judge_by_noise(&arena, source, fresh, 1, GG_FEW_PASSES) == GG_OK;
    if (ran && fabs(most_used(fresh, source.count) - 1) < close_call)
        ran = gg_judge_by_noise(&arena, source, fresh, 1, GG_MOST_PASSES) == GG_OK;
    double used = ran ? most_used(fresh, source.count) : INFINITY;
    gg_arena_free(&arena);
    return used;
}
