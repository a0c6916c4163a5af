// As a fused kernel would run them: no branch between the two ends is shown.
#include "harness/judge/part.h"

#include "harness/judge/noise/hidden_codes.h"

static gg_status judge(const gg_device_run *run, gg_arena *arena, const gg_part *part,
                       const gg_value **wrong, gg_worst *worst) {
    int count = part->outputs.count;
    gg_value **wanted = GG_NEW(arena, gg_value *, count);
    gg_tensor **actual = gg_arena_copy(arena, part->actual, count, sizeof(gg_tensor *));
    GG_TRY(gg_tensors_widen(arena, actual, count));
    for (int i = 0; i < count; i++) {
        gg_value *value = part->outputs.items[i];
        if (value && !run->unjudged[value->id].reason &&
            !gg_compare_form(arena, value->type, &value->shape, actual[i]))
            wanted[i] = value;
    }
    gg_pass_context context = run->context;
    context.stored = run->stored;
    context.shifts = run->shifts;
    gg_exact_pass exact = {.pass = {.bound = part->inputs.items,
                                    .bound_tensors = part->given,
                                    .bound_count = part->inputs.count,
                                    .wanted = wanted,
                                    .wanted_count = count},
                           .follow = run->branches,
                           .record = GG_NEW(arena, gg_branch *, context.program->operation_count),
                           .arena = arena,
                           .results_in = arena};
    gg_tensor **expected = GG_NEW(arena, gg_tensor *, count);
    GG_TRY(gg_simulate_exact(&context, &exact, expected));

    gg_noisy_tensor *noisy = GG_NEW(arena, gg_noisy_tensor, count);
    for (int i = 0; i < count; i++) {
        if (wanted[i] && expected[i]->count != actual[i]->count)
            wanted[i] = NULL;
        if (wanted[i] && gg_is_real(wanted[i]->type))
            noisy[i] = (gg_noisy_tensor){.noise = {.exact = expected[i], .type = wanted[i]->type},
                                         .expected = expected[i],
                                         .actual = actual[i]};
    }
    gg_noise_plan plan = {.context = &context,
                          .pass = exact.pass,
                          .follow = exact.record,
                          .hiding = GG_HIDDEN_EVERYWHERE};
    GG_TRY(gg_judge_by_noise(arena, gg_source_of(&plan), noisy, 1, GG_MOST_PASSES));
    for (int i = 0; i < count && !*wrong; i++) {
        const gg_tensor *right = expected[i];
        gg_comparison c = noisy[i].scores.comparison;
        if (wanted[i] && !noisy[i].actual) {
            gg_follow_hidden_codes(arena, &plan, i, actual[i], &right);
            c = gg_compare(right, actual[i], &(gg_allowance){0});
        }
        if (c.used > 1) {
            *wrong = wanted[i];
            *worst = gg_worst_of(run->arena, &c, right, actual[i]);
        }
    }
    return GG_OK;
}

const gg_value *gg_judge_part(const gg_device_run *run, const gg_part *part, gg_worst *worst) {
    gg_arena arena = {0};
    const gg_value *wrong = NULL;
    judge(run, &arena, part, &wrong, worst);
    gg_arena_free(&arena);
    return wrong;
}
