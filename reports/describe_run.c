// A run as a whole in words: its remarks, its totals and its verdict.
#include "reports/describe.h"

#include "reports/changes.h"
#include "reports/fuzz.h"
#include "reports/paragraph.h"
#include "reports/spell.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { WARNINGS_SHOWN = 12, WIDEST_REMARK = 240 };

gg_strings gg_describe_run_warnings(const gg_digest *digest) {
    gg_paragraph w = {digest->arena};
    gg_say(&w, "incomplete", gg_field_text(digest->run, "incomplete"));
    gg_say_each(&w, gg_remark_label(GG_REMARK_WARNING),
                gg_field_list(w.arena, digest->run, "warnings"));
    return w.lines;
}

static void say_absent(gg_paragraph *w, const gg_digest *digest) {
    for (int i = 0; i < digest->absent.count; i++)
        gg_say(w, "not run",
               gg_with(w, gg_spell_line(w->arena, digest->absent.items[i]->key), ": ",
                       gg_name_in(w, digest->absent.items[i]->results[0], "message")));
}

static const char *remark_text(gg_paragraph *w, const gg_bundle *remark) {
    return gg_with(w, gg_some_names(w, gg_bundle_cases(w->arena, remark), GG_CASES_SHOWN), ": ",
                   remark->key);
}

static void say_remarks(gg_paragraph *w, const gg_digest *digest, gg_remark kind, int most) {
    const gg_bundles *remarks = &digest->remarks[kind];
    for (int i = 0; i < remarks->count && i < most; i++)
        gg_say(w, gg_remark_label(kind), remark_text(w, remarks->items[i]));
    if (remarks->count > most)
        gg_say(w, gg_remark_label(kind),
               gg_format(w->arena, "and %s more in the report",
                         gg_spell_count(w->arena, remarks->count - most)));
}

static void say_worst_seed(gg_paragraph *w, const gg_digest *digest, const char *key,
                           const char *what) {
    const json_t *worst = gg_bundle_largest(&digest->all, key);
    if (worst)
        gg_say(w, "worst seed",
               gg_format(w->arena, "%s of %s: %s", what,
                         gg_spell_share(w->arena, gg_field_number(worst, key)),
                         gg_title_of(w, worst)));
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

// Of the tensors that passed. No factor changes one that is all zeros.
static void say_resolution(gg_paragraph *w, const gg_digest *digest, bool with_coarsest) {
    const json_t *coarsest = NULL, *holder = NULL;
    double *all = NULL;
    int count = 0;
    for (int i = 0; i < digest->all.count; i++) {
        const json_t *tensors = json_object_get(digest->all.results[i], "tensors");
        for (size_t k = 0; k < json_array_size(tensors); k++) {
            const json_t *tensor = json_array_get(tensors, k);
            double resolution = gg_field_number(tensor, "resolution");
            if (!json_object_get(tensor, "resolution") ||
                !gg_equal(gg_field_text(tensor, "status"), "pass") ||
                (json_object_get(tensor, "peak") && gg_field_number(tensor, "peak") == 0))
                continue;
            GG_PUSH(w->arena, all, count, resolution);
            if (!coarsest || resolution > gg_field_number(coarsest, "resolution")) {
                coarsest = tensor;
                holder = digest->all.results[i];
            }
        }
    }
    if (!count)
        return;
    qsort(all, (size_t)count, sizeof *all, ascending);
    gg_say(w, "resolution",
           gg_format(w->arena, "a relative error of scale of %s would fail %s",
                     gg_spell_real(w->arena, all[(count - 1) / 2]),
                     count > 1 ? "half of the tensors that passed" : "the tensor that passed"));
    if (count > 1 && with_coarsest)
        gg_say(w, "",
               gg_format(w->arena, "the coarsest needs %s: %s of %s",
                         gg_spell_real(w->arena, all[count - 1]), gg_name_in(w, coarsest, "name"),
                         gg_title_of(w, holder)));
}

const char *gg_describe_scale(const gg_digest *digest) {
    if (!gg_bundle_largest(&digest->all, "used") && !gg_bundle_largest(&digest->all, "node_used"))
        return "";
    const char *text = "Errors are multiples of their limit, which is what rounding or a rule "
                       "allows: over 1x fails.";
    for (int i = 0; i < digest->suites.count; i++)
        if (gg_ends_with(digest->suites.items[i]->key, "float16"))
            return gg_format(digest->arena, "%s\n%s", text,
                             "In a half type, rounding a correct result takes nearly all of a "
                             "node's limit, so 1x is no near miss.");
    return text;
}

static void say_fallbacks(gg_paragraph *w, const gg_digest *digest) {
    for (int i = 0; i < digest->backends.count; i++) {
        const gg_bundle *backend = digest->backends.items[i];
        const char *nodes = gg_describe_fallbacks(w->arena, backend, GG_OPERATORS_SHOWN);
        if (*nodes)
            gg_say(w, "fallback",
                   gg_format(w->arena, "%s left to the reference: %s",
                             gg_spell_line(w->arena, backend->key), nodes));
    }
}

gg_strings gg_describe_remarks(const gg_digest *digest, int most) {
    gg_paragraph w = {digest->arena, .lines = gg_describe_run_warnings(digest), .digest = digest};
    say_absent(&w, digest);
    for (int kind = 0; kind < GG_REMARK_COUNT; kind++)
        say_remarks(&w, digest, (gg_remark)kind, most);
    say_fallbacks(&w, digest);
    if (gg_digest_has_seeds(digest)) {
        say_worst_seed(&w, digest, "used", "a tensor error");
        say_worst_seed(&w, digest, "node_used", "a node error");
    }
    say_resolution(&w, digest, true);
    return w.lines;
}

// Of a large run, only what asks for a reader's action.
static bool is_worth_a_line(gg_remark kind, const gg_bundle *remark, bool is_small) {
    return kind == GG_REMARK_KNOWN_FAILURE ? is_small || gg_is_unchecked(remark->results[0])
                                           : is_small || kind == GG_REMARK_WARNING;
}

gg_strings gg_describe_briefly(const gg_digest *digest, bool is_small, int most_lines) {
    static const struct {
        gg_remark kind;
        const char *noun;
    } order[] = {{GG_REMARK_WARNING, "warning"},
                 {GG_REMARK_KNOWN_FAILURE, "known failure"},
                 {GG_REMARK_UNJUDGED, "unjudged tensor"},
                 {GG_REMARK_NOTE, "note"},
                 {GG_REMARK_UNSUPPORTED, "unsupported result"},
                 {GG_REMARK_SKIPPED, "skipped result"}};
    gg_paragraph w = {digest->arena, .lines = gg_describe_run_warnings(digest), .digest = digest};
    gg_paragraph last = {w.arena, .digest = digest};
    gg_strings hidden = {0};
    if (w.lines.count > WARNINGS_SHOWN) {
        gg_strings_add(w.arena, &hidden,
                       gg_spell_amount(w.arena, w.lines.count - WARNINGS_SHOWN, "more warning"));
        w.lines.count = WARNINGS_SHOWN;
    }
    say_absent(&w, digest);
    if (is_small)
        say_fallbacks(&last, digest);
    say_resolution(&last, digest, false);
    int room = MAX(most_lines - w.lines.count - last.lines.count - 1, 2);
    for (int i = 0; i < GG_COUNT(order); i++) {
        const gg_bundles *remarks = &digest->remarks[order[i].kind];
        int left_out = 0;
        for (int k = 0; k < remarks->count; k++) {
            if (!room || !is_worth_a_line(order[i].kind, remarks->items[k], is_small)) {
                left_out += remarks->items[k]->count;
                continue;
            }
            const char *text = gg_spell_line(w.arena, remark_text(&w, remarks->items[k]));
            gg_say(&w, gg_remark_label(order[i].kind),
                   is_small ? text : gg_spell_clipped(w.arena, text, WIDEST_REMARK));
            room--;
        }
        if (left_out)
            gg_strings_add(w.arena, &hidden, gg_spell_amount(w.arena, left_out, order[i].noun));
    }
    for (int i = 0; i < last.lines.count; i++)
        gg_strings_add(w.arena, &w.lines, last.lines.items[i]);
    gg_say(&w, "-v shows", gg_strings_join(w.arena, &hidden, ", "));
    return w.lines;
}

const char *gg_describe_totals(const gg_digest *digest) {
    gg_arena *arena = digest->arena;
    long long outcomes[GG_OUTCOME_COUNT];
    for (gg_outcome outcome = 0; outcome < GG_OUTCOME_COUNT; outcome++)
        outcomes[outcome] = digest->ran.outcomes[outcome] + gg_fuzz_unlisted(digest->run, outcome);
    const char *text =
        gg_format(arena, "%lld passed, %d failed, %lld skipped", outcomes[GG_OUTCOME_PASS],
                  gg_bundle_failures(&digest->all), outcomes[GG_OUTCOME_SKIPPED]);
    static const gg_outcome rare[] = {GG_OUTCOME_UNSUPPORTED, GG_OUTCOME_XFAIL, GG_OUTCOME_ERROR};
    for (int i = 0; i < GG_COUNT(rare); i++)
        if (outcomes[rare[i]])
            text =
                gg_format(arena, "%s, %lld %s", text, outcomes[rare[i]], gg_outcome_name(rare[i]));
    if (json_object_get(digest->run, "seconds"))
        text = gg_format(arena, "%s in %.1f s", text, gg_field_number(digest->run, "seconds"));
    bool is_sampled = false;
    for (int i = 0; i < digest->all.count; i++)
        is_sampled |= json_object_get(digest->all.results[i], "sampled") != NULL;
    if (is_sampled)
        text = gg_format(arena, "%s (sampled)", text);
    const json_t *shard = json_object_get(digest->run, "shard");
    if (shard)
        text = gg_format(arena, "%s (shard %lld/%lld)", text, gg_field_integer(shard, "index"),
                         gg_field_integer(shard, "count"));
    return json_object_get(digest->run, "incomplete") ? gg_format(arena, "%s (incomplete)", text)
                                                      : text;
}

gg_run_status gg_run_status_of(const gg_digest *digest) {
    const int *outcomes = digest->all.outcomes;
    int failures = gg_bundle_failures(&digest->all);
    if (json_object_get(digest->run, "baseline") ? gg_changes_regressions(digest) : failures)
        return GG_RUN_FAILED;
    if (json_object_get(digest->run, "incomplete"))
        return GG_RUN_INCOMPLETE;
    if (outcomes[GG_OUTCOME_ERROR])
        return GG_RUN_ERROR;
    const json_t *mutation = json_object_get(digest->run, "mutation");
    if (mutation)
        return !gg_field_integer(mutation, "scored") ? GG_RUN_JUDGED_NOTHING
               : gg_mutation_fails(digest->run)      ? GG_RUN_FAILED
                                                     : GG_RUN_PASSED;
    // Whether the other shards judged something shows when they are merged.
    bool is_shard = gg_field_integer(json_object_get(digest->run, "shard"), "count") > 1;
    return !gg_bundle_judged(&digest->all)                      ? GG_RUN_JUDGED_NOTHING
           : !is_shard && gg_digest_idle_backends(digest).count ? GG_RUN_BACKEND_IDLE
                                                                : GG_RUN_PASSED;
}

const char *gg_describe_nothing_judged(const gg_digest *digest) {
    gg_run_status status = gg_run_status_of(digest);
    gg_strings idle = gg_digest_idle_backends(digest);
    if (gg_field_integer(json_object_get(digest->run, "shard"), "count") > 1)
        return NULL;
    return status == GG_RUN_JUDGED_NOTHING ? gg_run_status_name(status)
           : status == GG_RUN_BACKEND_IDLE ? gg_format(digest->arena, "nothing was judged on %s",
                                                       gg_strings_join(digest->arena, &idle, ", "))
                                           : NULL;
}

const char *gg_run_status_name(gg_run_status status) {
    static const char *const names[] = {"passed",
                                        "failed",
                                        "incomplete",
                                        "error",
                                        "nothing was judged",
                                        "a backend judged nothing"};
    return names[status];
}
