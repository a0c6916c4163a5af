// What changed between a baseline and a run.
#include "reports/merge.h"

#include "core/base/map.h"
#include "core/tensor/dtype.h"
#include "reports/digest.h"
#include "reports/reports.h"
#include "reports/spell.h"

#include <math.h>
#include <sys/param.h>

// A smaller growth comes from nothing more than another order of summation.
static const double error_growth = 8;

// Measured allowances differ a little between machines.
static const double measured_growth = 2, stated_growth = 1.001;

// From the gravest to the mildest.
typedef enum {
    FAILING,
    OTHERWISE,
    WORSE,
    NOT_RUN,
    FALLBACK,
    UNCHECKED,
    KNOWN,
    LOOSENED,
    GREW,
    FIXED,
    ADDED
} change;
enum { CHANGE_COUNT = ADDED + 1, LAST_REGRESSION = UNCHECKED };
static const char *const change_names[CHANGE_COUNT] = {
    "newly failing",       "failing otherwise",
    "failing much worse",  "no longer run",
    "newly falling back",  "no longer checked",
    "now a known failure", "tolerance loosened",
    "error grew",          "fixed",
    "newly run",
};

typedef struct {
    gg_arena *arena;
    gg_digest old, new;
    const json_t **partners; // by new result
    bool *taken;             // by old result
    json_t *changes[CHANGE_COUNT];
} comparison;

// Results with the same `what` fold into one line. The `detail` is this result's own.
static void note(comparison *c, change kind, const json_t *result, const char *what,
                 const char *detail) {
    static const char *const keys[] = {"case", "backend", "options", "dtype", "seed"};
    json_t *entry = json_pack("{ss sb so}", "change", change_names[kind], "regression",
                              (int)kind <= LAST_REGRESSION, "what", gg_json_text(what));
    if (detail)
        json_object_set_new(entry, "detail", gg_json_text(detail));
    for (int i = 0; i < GG_COUNT(keys); i++)
        json_object_set(entry, keys[i], json_object_get(result, keys[i]));
    json_array_append_new(c->changes[kind], entry);
}

typedef enum { BY_OPTIONS, BY_LABEL, BY_NAME, BY_NOTHING } likeness;

static const char *key_of(gg_arena *arena, const json_t *result, likeness backend, bool seed) {
    gg_backend_identity identity = {.name = gg_field_text(result, "backend"),
                                    .options = gg_field_text(result, "options")};
    return gg_format(arena, "%s\n%s\n%s\n%lld", gg_field_text(result, "case"),
                     gg_field_text(result, "dtype"),
                     backend == BY_OPTIONS ? gg_field_backend(arena, result)
                     : backend == BY_LABEL ? gg_backend_label(arena, &identity, GG_LABEL_SHORT)
                     : backend == BY_NAME  ? gg_field_text(result, "backend")
                                           : "",
                     seed ? gg_field_integer(result, "seed") : 0);
}

typedef struct candidate {
    int index;
    struct candidate *next;
} candidate;

// Pairs, one to one, the results that are still alone and have the same key.
static void pair_by(comparison *c, likeness backend, bool seed) {
    gg_map waiting = {0};
    for (int i = c->old.all.count - 1; i >= 0; i--) {
        const json_t *result = c->old.all.results[i];
        if (c->taken[i] || (backend == BY_NOTHING && gg_outcome_of(result) == GG_OUTCOME_SKIPPED))
            continue;
        const char *key = key_of(c->arena, result, backend, seed);
        candidate *one = GG_NEW(c->arena, candidate, 1);
        *one = (candidate){i, gg_map_get(&waiting, key)};
        gg_map_put(c->arena, &waiting, key, one);
    }
    for (int i = 0; i < c->new.all.count; i++) {
        const json_t *result = c->new.all.results[i];
        if (c->partners[i] ||
            (backend == BY_NOTHING && gg_outcome_of(result) == GG_OUTCOME_SKIPPED))
            continue;
        const char *key = key_of(c->arena, result, backend, seed);
        candidate *one = gg_map_get(&waiting, key);
        if (!one || c->taken[one->index])
            continue;
        c->partners[i] = c->old.all.results[one->index];
        c->taken[one->index] = true;
        if (one->next)
            *one = *one->next;
    }
}

// The only backend that ran anything, or NULL.
static const char *sole_backend(const gg_digest *digest) {
    const gg_bundle *first = digest->backends.count == 1 ? digest->backends.items[0] : NULL;
    return first && first->outcomes[GG_OUTCOME_SKIPPED] < first->count ? first->key : NULL;
}

static bool was_judged(const json_t *result) {
    gg_outcome outcome = gg_outcome_of(result);
    return result && (gg_outcome_is_failure(outcome) || outcome == GG_OUTCOME_XFAIL ||
                      outcome == GG_OUTCOME_PASS);
}

static const char *cause_of(gg_arena *arena, const json_t *result) {
    const json_t *culprit = json_object_get(result, "culprit");
    return culprit ? gg_format(arena, "%s %s", gg_field_text(culprit, "op"),
                               gg_field_text(culprit, "phase"))
                   : gg_field_text(result, "status");
}

// Results without `limits` are of the first release. It passed tensors that it could hardly
// resolve, and results of which it judged little, so to say so now is no change in the backend.
static bool was_judged_otherwise(const json_t *old, const json_t *new) {
    return !json_object_get(old, "limits") && json_object_get(new, "limits");
}

static bool is_by_wording(const json_t *result) {
    return json_is_true(json_object_get(result, "by_wording"));
}

// The first release gave only the share of its allowance.
static double error_of(const json_t *tensor) {
    if (json_object_get(tensor, "error"))
        return gg_field_number(tensor, "error");
    double expected;
    if (!gg_parse_real(gg_field_text(tensor, "expected"), &expected) || !isfinite(expected))
        expected = 0;
    return gg_field_number(tensor, "used") *
           (gg_field_number(tensor, "atol") + gg_field_number(tensor, "rtol") * fabs(expected));
}

// Of its tensors alone, which is all that a file of the first release can tell.
static double tensors_error(const json_t *result) {
    const json_t *tensors = json_object_get(result, "tensors");
    double most = NAN;
    for (size_t i = 0; i < json_array_size(tensors); i++) {
        const json_t *tensor = json_array_get(tensors, i);
        double peak = gg_field_number(tensor, "peak");
        if (gg_equal(gg_field_text(tensor, "status"), "fail") &&
            peak > gg_field_number(tensor, "atol"))
            most = fmax(most, gg_field_number(tensor, "used") < 1e300 ? error_of(tensor) / peak
                                                                      : INFINITY);
    }
    return most;
}

// Both fail, or are known to.
static void compare_failures(comparison *c, const json_t *old, const json_t *new) {
    gg_failure before = gg_field_failure(c->arena, old), now = gg_field_failure(c->arena, new);
    if (!json_object_get(old, "failure") || !json_object_get(new, "failure")) {
        now.culprits.count = MIN(now.culprits.count, 1);
        before.error = tensors_error(old);
        now.error = fmax(tensors_error(new), 0);
    }
    if (!gg_failure_covers(&before, &now))
        note(c, gg_failure_is_alike(&before, &now) ? WORSE : OTHERWISE, new,
             cause_of(c->arena, new),
             gg_format(c->arena, "was %s, is %s", gg_failure_words(c->arena, &before),
                       gg_failure_words(c->arena, &now)));
}

static void compare_status(comparison *c, const json_t *old, const json_t *new) {
    gg_outcome before = old ? gg_outcome_of(old) : GG_OUTCOME_SKIPPED, now = gg_outcome_of(new);
    const char *cause = cause_of(c->arena, new);
    bool failed = gg_outcome_is_failure(before);
    if (gg_outcome_is_failure(now)) {
        if (!failed || !gg_equal(cause, cause_of(c->arena, old)))
            note(c, FAILING, new, cause, NULL);
        else
            compare_failures(c, old, new);
    } else if (before == GG_OUTCOME_PASS && is_by_wording(new) && !is_by_wording(old)) {
        note(c, FAILING, new, "an error that reads like a refusal", NULL);
    } else if (!was_judged(new)) {
        bool ran =
            now == GG_OUTCOME_UNSUPPORTED && json_array_size(json_object_get(new, "tensors")) ==
                                                 json_array_size(json_object_get(old, "tensors"));
        if (was_judged(old) && !(ran && was_judged_otherwise(old, new)))
            note(c, NOT_RUN, new, gg_format(c->arena, "now %s", gg_outcome_name(now)), NULL);
    } else if (now == GG_OUTCOME_XFAIL) {
        if (before != GG_OUTCOME_XFAIL)
            note(c, KNOWN, new, gg_field_text(new, "reason"), NULL);
        // An entry that says how its case fails has accepted that.
        if ((failed || before == GG_OUTCOME_XFAIL) && before != GG_OUTCOME_XPASS &&
            (gg_is_unchecked(new) || !json_object_get(new, "failure")))
            compare_failures(c, old, new);
    } else if (failed || before == GG_OUTCOME_XFAIL) {
        note(c, FIXED, new, cause_of(c->arena, old), NULL);
    } else if (!was_judged(old)) {
        note(c, ADDED, new, "pass", NULL);
    }
}

static void compare_manners(comparison *c, const json_t *old, const json_t *new) {
    const char *op;
    json_t *value, *fallback = json_object_get(new, "fallback"),
                   *backward = json_object_get(new, "backward");
    json_object_foreach (fallback, op, value)
        if (json_integer_value(value) > gg_field_integer(json_object_get(old, "fallback"), op))
            note(c, FALLBACK, new, op, NULL);
    json_object_foreach (backward, op, value)
        if (gg_equal(json_string_value(value), "graph") &&
            gg_equal(gg_field_text(json_object_get(old, "backward"), op), "own"))
            note(c, UNCHECKED, new, gg_format(c->arena, "the backend's own backward of %s", op),
                 NULL);
    if (gg_field_integer(old, "nodes_checked") && !gg_field_integer(new, "nodes_checked"))
        note(c, UNCHECKED, new, "each node against its bound", NULL);
}

static double noise_growth(const json_t *old, const json_t *new) {
    double before = gg_field_number(old, "noise");
    return before > 0 ? fmax(gg_field_number(new, "noise") / before, 1) : 1;
}

static const char *loosening(gg_arena *arena, const json_t *old, const json_t *new) {
    static const char *const keys[] = {"rtol", "atol"};
    bool measured =
        json_is_true(json_object_get(old, "auto")) && json_is_true(json_object_get(new, "auto"));
    for (int i = 0; i < GG_COUNT(keys); i++) {
        double before = gg_field_number(old, keys[i]), now = gg_field_number(new, keys[i]);
        if (now > before * (measured ? measured_growth * noise_growth(old, new) : stated_growth))
            return gg_format(arena, "%s: %s from %s to %s", gg_field_text(new, "name"), keys[i],
                             gg_spell_real(arena, before), gg_spell_real(arena, now));
    }
    return NULL;
}

// An error below the noise was luck, and counts as the noise.
static double growth_of(const json_t *old, const json_t *new, gg_dtype type) {
    double rounding = gg_is_floating(type) ? gg_unit_roundoff(type) : 0;
    double before = fmax(error_of(old), fmax(gg_field_number(new, "noise"),
                                             rounding * gg_field_number(new, "peak")));
    return before > 0 ? error_of(new) / before : 0;
}

// Each kind of change is noted once for a result. Whether a tensor drowns in its noise goes with
// the seed, so that is no loss while its nodes are checked.
static void compare_tensors(comparison *c, const json_t *old, const json_t *new) {
    const json_t *before = json_object_get(old, "tensors"), *now = json_object_get(new, "tensors");
    const char *lost = NULL, *loosened = NULL, *rule = NULL, *grown = NULL;
    double most_growth = error_growth;
    bool by_other_rules = was_judged_otherwise(old, new);
    gg_map by_name = {0};
    for (size_t i = 0; i < json_array_size(now); i++)
        gg_map_put(c->arena, &by_name, gg_field_text(json_array_get(now, i), "name"),
                   json_array_get(now, i));
    for (size_t i = 0; i < json_array_size(before); i++) {
        const json_t *was = json_array_get(before, i);
        const char *name = gg_field_text(was, "name");
        const json_t *is = gg_map_get(&by_name, name);
        if (gg_equal(gg_field_text(was, "status"), "unjudged"))
            continue;
        if (!gg_equal(gg_field_text(is, "status"), "pass")) {
            bool excused = is && (by_other_rules || (gg_field_number(is, "resolution") > 0.5 &&
                                                     gg_field_integer(new, "nodes_checked")));
            lost = lost || excused ? lost : name;
            continue;
        }
        bool comparable = !by_other_rules || !json_is_true(json_object_get(is, "auto")) ||
                          !json_is_true(json_object_get(was, "auto"));
        if (comparable && !loosened && (loosened = loosening(c->arena, was, is)))
            rule = gg_field_text(is, "rule");
        double growth = growth_of(was, is, gg_dtype_parse(gg_field_text(new, "dtype")));
        if (growth > most_growth) {
            most_growth = growth;
            grown = gg_format(c->arena, "%s: %s the error, now %s its limit", name,
                              gg_spell_share(c->arena, growth),
                              gg_spell_share(c->arena, gg_field_number(is, "used")));
        }
    }
    if (lost)
        note(c, UNCHECKED, new, "a tensor", lost);
    if (loosened)
        note(c, LOOSENED, new, rule, loosened);
    if (grown)
        note(c, GREW, new, gg_digest_label(&c->new, new), grown);
}

static void compare_results(comparison *c) {
    for (int i = 0; i < c->new.all.count; i++) {
        const json_t *old = c->partners[i], *new = c->new.all.results[i];
        compare_status(c, old, new);
        if (!was_judged(old) || gg_outcome_of(new) != GG_OUTCOME_PASS)
            continue;
        // A run that failed may have stopped before it met every node.
        if (gg_outcome_of(old) == GG_OUTCOME_PASS)
            compare_manners(c, old, new);
        compare_tensors(c, old, new);
    }
    for (int i = 0; i < c->old.all.count; i++) {
        const json_t *old = c->old.all.results[i];
        if (!c->taken[i] && was_judged(old))
            note(c, NOT_RUN, old,
                 gg_format(c->arena, "missing on %s", gg_digest_label(&c->old, old)), NULL);
    }
}

static void warn(json_t *run, const char *text) {
    if (!json_object_get(run, "warnings"))
        json_object_set_new(run, "warnings", json_array());
    json_array_append_new(json_object_get(run, "warnings"), gg_json_text(text));
}

void gg_run_compare(json_t *run, const json_t *baseline, const char *baseline_name) {
    gg_arena arena = {0};
    comparison c = {&arena, gg_digest_of(&arena, baseline), gg_digest_of(&arena, run)};
    c.partners = GG_NEW(&arena, const json_t *, c.new.all.count);
    c.taken = GG_NEW(&arena, bool, c.old.all.count);
    if (json_object_get(baseline, "incomplete"))
        warn(run, gg_format(&arena, "the baseline is incomplete: %s",
                            gg_field_text(baseline, "incomplete")));
    const char *before = sole_backend(&c.old), *now = sole_backend(&c.new);
    bool renamed = before && now && !gg_equal(before, now);
    for (int backend = BY_OPTIONS; backend <= (renamed ? BY_NOTHING : BY_NAME); backend++) {
        pair_by(&c, (likeness)backend, true);
        pair_by(&c, (likeness)backend, false);
    }
    if (renamed)
        warn(run, gg_format(&arena, "%s is compared with the baseline's %s", now, before));
    for (int kind = 0; kind < CHANGE_COUNT; kind++)
        c.changes[kind] = gg_json_hold(&arena, json_array());
    compare_results(&c);
    json_t *changes = json_array();
    for (int kind = 0; kind < CHANGE_COUNT; kind++)
        json_array_extend(changes, c.changes[kind]);
    json_object_set_new(
        run, "baseline",
        json_pack("{so so}", "file", gg_json_text(baseline_name), "changes", changes));
    gg_arena_free(&arena);
}
