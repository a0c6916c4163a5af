// Finding a backend's arithmetic. A failure names the declaration that would explain it; if that
// is a known behaviour it becomes a rule, and the job runs again and may fail further on.
#include "harness/run/calibration_arithmetic.h"

#include "harness/case/arithmetic.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// A kernel that passes with this many bits more than a known behaviour has is something else,
// such as a small bug that the behaviour would hide.
enum { SPARE_BITS = 3 };

typedef struct {
    gg_arithmetic_calibration *c;
    gg_job_runner *run;
    gg_run_options options;
    gg_result *results; // the last of each job
    bool *due;          // it is to run next
    bool *stale;        // a rule for its backend and type has changed since it ran
} search;

static bool same_op(const char *a, const char *b) {
    return a && b ? gg_equal(a, b) : a == b;
}

static gg_finding *find(const gg_arithmetic_calibration *c, int backend, const char *op,
                        gg_dtype dtype) {
    for (gg_finding *f = c->findings; f && f < c->findings + c->finding_count; f++)
        if (f->backend == backend && f->dtype == dtype && same_op(f->op, op))
            return f;
    return NULL;
}

static const char *selector_of(const gg_plan *plan, int backend) {
    return gg_plan_selector(plan->arena, plan, &plan->backends[backend]);
}

const char *gg_finding_rule(const gg_plan *plan, const gg_finding *f) {
    return gg_explanation_rule(plan->arena, selector_of(plan, f->backend), f->op, f->dtype,
                               &f->arithmetic);
}

// A rule for every operator comes first, so that the others override it.
static int in_order(const void *a, const void *b) {
    const gg_finding *left = a, *right = b;
    if (left->backend != right->backend)
        return left->backend - right->backend;
    int order = strcmp(left->op ? left->op : "", right->op ? right->op : "");
    return order ? order : (int)left->dtype - (int)right->dtype;
}

static void set_rules(search *s) {
    const gg_plan *plan = s->c->plan;
    const gg_rules *given = &plan->options->user_rules;
    gg_rules rules = {0};
    for (int i = 0; i < given->count; i++)
        GG_PUSH(plan->arena, rules.items, rules.count, given->items[i]);
    for (int i = 0; i < s->c->finding_count; i++) {
        const gg_finding *f = &s->c->findings[i];
        if (f->needless)
            continue;
        gg_rule *rule = GG_NEW(plan->arena, gg_rule, 1);
        rule->origin = GG_RULE_USER;
        rule->place = "calibrate";
        rule->declares = true;
        rule->arithmetic = f->arithmetic;
        gg_strings_add(plan->arena, &rule->backends, selector_of(plan, f->backend));
        gg_strings_add(plan->arena, &rule->dtypes, gg_dtype_name(f->dtype));
        if (f->op)
            gg_strings_add(plan->arena, &rule->operators, f->op);
        GG_PUSH(plan->arena, rules.items, rules.count, rule);
    }
    s->options.user_rules = rules;
}

static bool run_if_due(void *context, int job, gg_device *device) {
    search *s = context;
    if (s->due[job]) {
        gg_result_free(&s->results[job]);
        (void)s->run(&s->c->plan->jobs[job], device, &s->options, &s->results[job]);
        s->stale[job] = false;
    }
    return true;
}

static bool is_known(const gg_arithmetic *arithmetic) {
    return gg_arithmetic_is_known(arithmetic, &GG_STRICT_ARITHMETIC);
}

static void widen(gg_finding *f, const gg_arithmetic *arithmetic) {
    f->arithmetic = gg_arithmetic_join(f->arithmetic, *arithmetic);
}

static void mark_stale(search *s, const gg_finding *f) {
    const gg_plan *plan = s->c->plan;
    for (int i = 0; i < plan->job_count; i++)
        s->stale[i] |= plan->jobs[i].backend == f->backend && s->results[i].dtype == f->dtype;
}

// Roundings scatter, so one factor that fits every element is no sign of an arithmetic, even if it
// is small enough to pass under one.
static bool is_one_factor(const gg_result *result) {
    return result->error_map && result->error_map->is_one_factor;
}

static void learn_from(search *s, int job) {
    gg_arithmetic_calibration *c = s->c;
    const gg_plan *plan = c->plan;
    const gg_result *result = &s->results[job];
    const gg_explanation *why = result->explained_by;
    if (result->outcome != GG_OUTCOME_FAIL || !why || !is_known(&why->arithmetic) ||
        is_one_factor(result))
        return;
    int backend = plan->jobs[job].backend;
    gg_finding *f = find(c, backend, why->op, result->dtype);
    if (!f) {
        GG_PUSH(plan->arena, c->findings, c->finding_count,
                (gg_finding){backend, gg_text_copy(plan->arena, why->op), result->dtype,
                             GG_STRICT_ARITHMETIC, .needless = true});
        f = &c->findings[c->finding_count - 1];
    }
    if (f->needless || !gg_arithmetic_covers(&f->arithmetic, &why->arithmetic))
        mark_stale(s, f);
    f->needless = false;
    widen(f, &why->arithmetic);
    for (int i = 0; i < f->job_count; i++)
        if (f->jobs[i] == job)
            return;
    GG_PUSH(plan->arena, f->jobs, f->job_count, job);
}

// What a finding has from the one for every operator.
static gg_arithmetic inherited_by(const gg_arithmetic_calibration *c, const gg_finding *f) {
    const gg_finding *all = f->op ? find(c, f->backend, NULL, f->dtype) : NULL;
    return all && !all->needless ? all->arithmetic : GG_STRICT_ARITHMETIC;
}

// A rule replaces what the backend declares, so it could also fail a job that passed. Those run
// again once the failures have settled. A crash or a hang is no matter of arithmetic.
static bool choose_due(search *s) {
    const gg_outcome turns[] = {GG_OUTCOME_FAIL, GG_OUTCOME_PASS};
    bool any = false;
    for (int k = 0; k < GG_COUNT(turns) && !any; k++)
        for (int i = 0; i < s->c->plan->job_count; i++) {
            s->due[i] = s->stale[i] && s->results[i].outcome == turns[k];
            any |= s->due[i];
        }
    return any;
}

// Runs the jobs that are due. Findings only grow here, by known behaviours, so this ends.
static gg_status settle(search *s) {
    gg_arithmetic_calibration *c = s->c;
    gg_plan *plan = c->plan;
    do {
        set_rules(s);
        gg_plan_run(plan, run_if_due, s);
        for (int i = 0; i < plan->job_count; i++) {
            const gg_result *result = &s->results[i];
            GG_REQUIRE(result->outcome != GG_OUTCOME_ERROR, "%s",
                       gg_strings_join(plan->arena, &result->message, "\n"));
            if (s->due[i])
                learn_from(s, i);
        }
        for (int i = 0; i < c->finding_count; i++)
            c->findings[i].arithmetic =
                gg_arithmetic_join(c->findings[i].arithmetic, inherited_by(c, &c->findings[i]));
        if (c->finding_count)
            qsort(c->findings, (size_t)c->finding_count, sizeof *c->findings, in_order);
    } while (choose_due(s));
    return GG_OK;
}

static const char *blamed_op(const gg_result *result) {
    return result->explained_by ? result->explained_by->op
           : result->culprit    ? result->culprit->site.op
                                : NULL;
}

// Whether one of the jobs that called for the finding fails as it now stands, other than at
// another operator that it failed at before.
static bool fails_again(search *s, const gg_finding *f) {
    const gg_plan *plan = s->c->plan;
    bool fails = false;
    set_rules(s);
    for (int i = 0; i < f->job_count && !fails; i++) {
        const gg_result *before = &s->results[f->jobs[i]];
        gg_result now;
        (void)s->run(&plan->jobs[f->jobs[i]], &plan->devices[f->backend], &s->options, &now);
        const char *op = blamed_op(&now);
        fails = gg_outcome_is_failure(now.outcome) &&
                (same_op(op, f->op) || before->outcome != GG_OUTCOME_FAIL ||
                 !same_op(op, blamed_op(before)));
        gg_result_free(&now);
    }
    return fails;
}

// The known behaviours in `a`, but for one.
static gg_arithmetic without(const gg_arithmetic *a, int dropped) {
    gg_arithmetic rest = {0};
    for (int k = 0; k < gg_known_arithmetic_count; k++)
        if (k != dropped && gg_arithmetic_covers(a, &gg_known_arithmetics[k].arithmetic))
            rest = gg_arithmetic_join(rest, gg_known_arithmetics[k].arithmetic);
    return rest;
}

// Each failure was explained alone. One behaviour may do for several of them, and a composite may
// need nothing once the operators in its body have their rules. The loosest is dropped first.
static void prune(search *s, gg_finding *f) {
    const gg_arithmetic whole = f->arithmetic, inherited = inherited_by(s->c, f);
    f->pruned_at = f->job_count;
    f->needless = true;
    f->needless = !fails_again(s, f);
    for (int k = gg_known_arithmetic_count - 1; k > 0 && !f->needless; k--) {
        gg_arithmetic kept = f->arithmetic;
        f->arithmetic = gg_arithmetic_join(without(&kept, k), inherited);
        if (!gg_arithmetic_equal(&f->arithmetic, &kept) && fails_again(s, f))
            f->arithmetic = kept;
    }
    if (f->needless)
        f->arithmetic = GG_STRICT_ARITHMETIC;
    if (f->needless || !gg_arithmetic_equal(&f->arithmetic, &whole))
        mark_stale(s, f);
}

// Another job may need what was pruned. A finding is pruned again only when it has gained a job,
// so this ends too.
static gg_status find_all(search *s) {
    gg_arithmetic_calibration *c = s->c;
    memset(s->due, true, (size_t)c->plan->job_count);
    do {
        GG_TRY(settle(s));
        for (int i = 0; i < c->finding_count; i++)
            if (c->findings[i].pruned_at < c->findings[i].job_count)
                prune(s, &c->findings[i]);
    } while (choose_due(s));
    int count = c->finding_count;
    c->finding_count = 0;
    for (int i = 0; i < count; i++)
        if (!c->findings[i].needless)
            c->findings[c->finding_count++] = c->findings[i];
    return GG_OK;
}

// `bits` is a field of the finding. If it has bits to spare, it is left with the most that pass.
static bool has_spare_bits(search *s, gg_finding *f, int *bits) {
    int known = *bits, passing = known;
    for (int failing = GG_FLOAT32_BITS; known && failing - passing > 1;) {
        *bits = passing == known ? known + SPARE_BITS : (passing + failing) / 2;
        if (!fails_again(s, f))
            passing = *bits;
        else if (passing == known)
            break;
        else
            failing = *bits;
    }
    *bits = passing;
    return passing != known;
}

static void hold_to_its_bits(search *s, gg_finding *f) {
    gg_arithmetic_calibration *c = s->c;
    const gg_finding *all = f->op ? find(c, f->backend, NULL, f->dtype) : NULL;
    gg_arithmetic *own = &f->arithmetic, inherited = inherited_by(c, f);
    if (all && all->withheld)
        f->withheld = "it builds on the rule for every operator";
    if (f->withheld)
        return;
    bool spare = (!inherited.operand_bits && has_spare_bits(s, f, &own->operand_bits)) ||
                 (!inherited.accumulator_bits && has_spare_bits(s, f, &own->accumulator_bits));
    if (!spare)
        return;
    f->withheld = "it passes with more bits than any known arithmetic has";
    gg_strings_add(c->plan->arena, &c->failures,
                   gg_format(c->plan->arena, "%s on %s in %s: %s\n  explained_by %s",
                             f->op ? f->op : s->results[f->jobs[0]].name,
                             selector_of(c->plan, f->backend), gg_dtype_name(f->dtype), f->withheld,
                             gg_finding_rule(c->plan, f)));
}

// An operator that fails under its rule has no declaration under which it passes. The cases that
// its rules did excuse, in any type, may well have shown the same fault, unless that is an error,
// a wrong shape or a wrong integer.
static void list_failure(search *s, int job) {
    gg_arithmetic_calibration *c = s->c;
    gg_arena *arena = c->plan->arena;
    const gg_result *result = &s->results[job];
    const gg_explanation *why = result->explained_by;
    int backend = c->plan->jobs[job].backend;
    const char *text = gg_format(
        arena, "%s %s on %s in %s, seed %" PRId64 ": %s", gg_outcome_name(result->outcome),
        result->name, selector_of(c->plan, backend), gg_dtype_name(result->dtype), result->seed,
        result->message.count ? result->message.items[0] : "");
    if (why)
        text = gg_format(arena, "%s\n  explained_by %s", text,
                         gg_finding_rule(c->plan, &(gg_finding){backend, why->op, result->dtype,
                                                                why->arithmetic}));
    gg_strings_add(arena, &c->failures, text);
    bool is_of_floats = why || (result->error_map && result->error_map->is_floating);
    for (int i = 0; i < c->finding_count && result->outcome == GG_OUTCOME_FAIL && is_of_floats;
         i++) {
        gg_finding *f = &c->findings[i];
        if (f->backend == backend &&
            (f->op ? same_op(f->op, blamed_op(result)) : f->dtype == result->dtype))
            f->withheld = "a case fails even so";
    }
}

static gg_status conclude(search *s) {
    gg_arithmetic_calibration *c = s->c;
    bool passed = false;
    for (int i = 0; i < c->plan->job_count; i++) {
        passed |= s->results[i].outcome == GG_OUTCOME_PASS;
        if (gg_outcome_is_failure(s->results[i].outcome))
            list_failure(s, i);
    }
    GG_REQUIRE(passed || c->failures.count, "nothing was judged, so there is nothing to calibrate");
    for (int i = 0; i < c->finding_count; i++)
        hold_to_its_bits(s, &c->findings[i]);
    return GG_OK;
}

gg_status gg_calibrate_arithmetic(gg_plan *plan, gg_job_runner *run, gg_arithmetic_calibration *c) {
    *c = (gg_arithmetic_calibration){.plan = plan};
    search s = {.c = c,
                .run = run,
                .options = *plan->options,
                .results = GG_NEW(plan->arena, gg_result, plan->job_count),
                .due = GG_NEW(plan->arena, bool, plan->job_count),
                .stale = GG_NEW(plan->arena, bool, plan->job_count)};
    s.options.no_reuse = true; // a session's history is no matter of arithmetic
    gg_status status = find_all(&s);
    if (status == GG_OK)
        status = conclude(&s);
    for (int i = 0; i < plan->job_count; i++)
        gg_result_free(&s.results[i]);
    return status;
}

gg_status gg_arithmetic_calibration_write(FILE *file, const void *context) {
    const gg_arithmetic_calibration *c = context;
    fputs("# From `gradgate calibrate --arithmetic`: for each operator and type, the first known\n"
          "# arithmetic under which the backend passes.\n",
          file);
    if (!c->finding_count)
        fputs(c->failures.count ? "# None explains its failures.\n" : "# It needs none.\n", file);
    for (int i = 0; i < c->finding_count; i++) {
        const gg_finding *f = &c->findings[i];
        if (f->withheld)
            fprintf(file, "# Left to a person, since %s:\n# ", f->withheld);
        for (int k = 0; k < gg_known_arithmetic_count && !f->withheld; k++) {
            const gg_known_arithmetic *known = &gg_known_arithmetics[k];
            if (known->gives_up && gg_arithmetic_covers(&f->arithmetic, &known->arithmetic))
                fprintf(file, "# This gives up a check: %s.\n", known->gives_up);
        }
        fprintf(file, "%s\n", gg_finding_rule(c->plan, f));
    }
    return GG_OK;
}
