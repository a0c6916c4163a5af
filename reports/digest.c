// Sorts the results of a run into bundles.
#include "reports/digest.h"

#include "reports/spell.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDEST_LABEL = 48 };

typedef struct {
    gg_arena *arena;
    gg_bundles *bundles;
    gg_map by_key;
} sorter;

static void bundle_add(gg_arena *arena, gg_bundle *bundle, const json_t *result) {
    GG_PUSH(arena, bundle->results, bundle->count, result);
    bundle->outcomes[gg_outcome_of(result)]++;
}

static void sort_under(sorter *into, const char *key, const json_t *result) {
    gg_bundle *bundle = gg_map_get(&into->by_key, key);
    if (!bundle) {
        bundle = GG_NEW(into->arena, gg_bundle, 1);
        bundle->key = key;
        gg_map_put(into->arena, &into->by_key, key, bundle);
        GG_PUSH(into->arena, into->bundles->items, into->bundles->count, bundle);
    }
    bundle_add(into->arena, bundle, result);
}

static gg_strings unjudged_tensors(gg_arena *arena, const json_t *result) {
    gg_strings texts = {0};
    const json_t *tensors = json_object_get(result, "tensors");
    for (size_t i = 0; i < json_array_size(tensors); i++) {
        const json_t *tensor = json_array_get(tensors, i);
        const char *why = gg_field_text(tensor, "message");
        if (gg_equal(gg_field_text(tensor, "status"), "unjudged"))
            gg_strings_add(
                arena, &texts,
                gg_format(arena, "%s%s%s", gg_field_text(tensor, "name"), *why ? ": " : "", why));
    }
    return texts;
}

// An entry that does not say how its case fails may hide anything, so that is shown.
static const char *known_failure_text(gg_arena *arena, const json_t *result) {
    if (!gg_is_unchecked(result))
        return gg_field_text(result, "reason");
    gg_failure failure = gg_field_failure(arena, result);
    return gg_format(arena, "%s; today: %s", gg_field_text(result, "reason"),
                     gg_failure_words(arena, &failure));
}

bool gg_is_unchecked(const json_t *result) {
    return json_is_true(json_object_get(json_object_get(result, "failure"), "unchecked"));
}

gg_strings gg_result_remarks(gg_arena *arena, const json_t *result, gg_remark kind) {
    if (kind == GG_REMARK_WARNING)
        return gg_field_list(arena, result, "warnings");
    if (kind == GG_REMARK_UNJUDGED)
        return unjudged_tensors(arena, result);
    gg_outcome outcome = gg_outcome_of(result);
    const char *message = gg_field_text(result, "message");
    gg_strings texts =
        kind == GG_REMARK_NOTE ? gg_field_list(arena, result, "notes") : (gg_strings){0};
    if ((kind == GG_REMARK_NOTE && outcome == GG_OUTCOME_PASS && *message) ||
        (kind == GG_REMARK_UNSUPPORTED && outcome == GG_OUTCOME_UNSUPPORTED) ||
        (kind == GG_REMARK_SKIPPED && outcome == GG_OUTCOME_SKIPPED))
        gg_strings_add(arena, &texts, message);
    if (kind == GG_REMARK_KNOWN_FAILURE && outcome == GG_OUTCOME_XFAIL)
        gg_strings_add(arena, &texts, known_failure_text(arena, result));
    return texts;
}

const char *gg_remark_label(gg_remark kind) {
    static const char *const labels[GG_REMARK_COUNT] = {
        [GG_REMARK_WARNING] = "warning",         [GG_REMARK_UNJUDGED] = "unjudged",
        [GG_REMARK_UNSUPPORTED] = "unsupported", [GG_REMARK_SKIPPED] = "skipped",
        [GG_REMARK_KNOWN_FAILURE] = "xfail",     [GG_REMARK_NOTE] = "note",
    };
    return labels[kind];
}

static const char *const kind_names[GG_CAUSE_KIND_COUNT][2] = {
    [GG_CAUSE_CRASH] = {"crash", "Crashes and hangs"},
    [GG_CAUSE_WRONG] = {"wrong", "Wrong results"},
    [GG_CAUSE_ERROR] = {"no result", "No result for a valid case"},
    [GG_CAUSE_EXPLAINED] = {"explained", "Would pass under a declared arithmetic"},
    [GG_CAUSE_XPASS] = {"xpass", "Known failures that pass"},
};

const char *gg_cause_kind_word(gg_cause_kind kind) {
    return kind_names[kind][0];
}

const char *gg_cause_kind_title(gg_cause_kind kind) {
    return kind_names[kind][1];
}

static gg_cause_kind kind_of(const json_t *result) {
    const json_t *culprit = json_object_get(result, "culprit"),
                 *tensors = json_object_get(result, "tensors");
    if (gg_outcome_of(result) != GG_OUTCOME_FAIL)
        return gg_outcome_of(result) == GG_OUTCOME_XPASS ? GG_CAUSE_XPASS : GG_CAUSE_CRASH;
    if (json_is_true(json_object_get(json_object_get(result, "failure"), "explained")))
        return GG_CAUSE_EXPLAINED;
    bool is_wrong = culprit && !gg_equal(gg_field_text(culprit, "symptom"), GG_ENDS_IN_AN_ERROR);
    for (size_t i = 0; i < json_array_size(tensors); i++)
        is_wrong |= gg_equal(gg_field_text(json_array_get(tensors, i), "status"), "fail");
    return is_wrong ? GG_CAUSE_WRONG : GG_CAUSE_ERROR;
}

static int worst_cause_first(const void *left, const void *right) {
    const gg_bundle *a = *(gg_bundle *const *)left, *b = *(gg_bundle *const *)right;
    return a->kind != b->kind     ? (int)a->kind - (int)b->kind
           : a->count != b->count ? b->count - a->count
                                  : strcmp(a->key, b->key);
}

static void sort_bundles(gg_bundles *bundles, int (*order)(const void *, const void *)) {
    if (bundles->count)
        qsort(bundles->items, (size_t)bundles->count, sizeof(gg_bundle *), order);
}

// A cause is of the kind that most of its results are.
static void rank_causes(gg_digest *digest) {
    for (int i = 0; i < digest->causes.count; i++) {
        gg_bundle *cause = digest->causes.items[i];
        int counts[GG_CAUSE_KIND_COUNT] = {0};
        for (int k = 0; k < cause->count; k++)
            counts[kind_of(cause->results[k])]++;
        for (gg_cause_kind kind = 0; kind < GG_CAUSE_KIND_COUNT; kind++)
            cause->kind = counts[kind] > counts[cause->kind] ? kind : cause->kind;
        cause->title = gg_field_cause(digest->arena, cause->results[0]);
    }
    sort_bundles(&digest->causes, worst_cause_first);
}

static gg_backend_identity identity_of(const json_t *object, const char *name_key) {
    return (gg_backend_identity){.name = gg_field_text(object, name_key),
                                 .options = gg_field_text(object, "options")};
}

static void choose_labels(gg_digest *digest) {
    gg_arena *arena = digest->arena;
    const json_t *listed = json_object_get(digest->run, "backends");
    gg_backend_identity *all = NULL;
    int count = 0;
    for (size_t i = 0; i < json_array_size(listed) + (size_t)digest->all.count; i++) {
        gg_backend_identity one =
            i < json_array_size(listed)
                ? identity_of(json_array_get(listed, i), "name")
                : identity_of(digest->all.results[i - json_array_size(listed)], "backend");
        const char *whole = gg_backend_label(arena, &one, GG_LABEL_WHOLE);
        if (!gg_map_get(&digest->labels, whole))
            GG_PUSH(arena, all, count, one);
        gg_map_put(arena, &digest->labels, whole, whole);
    }
    gg_strings labels = {0};
    for (int i = 0; i < count; i++)
        gg_strings_add(arena, &labels, gg_backend_label_among(arena, &all[i], all, count));
    for (int i = 0; i < count; i++) {
        const char *cut = gg_spell_clipped(arena, labels.items[i], WIDEST_LABEL);
        for (int k = 0; k < count; k++)
            if (k != i && gg_equal(cut, gg_spell_clipped(arena, labels.items[k], WIDEST_LABEL)))
                cut = labels.items[i];
        gg_map_put(arena, &digest->labels, gg_backend_label(arena, &all[i], GG_LABEL_WHOLE), cut);
    }
}

const char *gg_digest_label(const gg_digest *digest, const json_t *result) {
    const char *whole = gg_field_backend(digest->arena, result),
               *label = gg_map_get(&digest->labels, whole);
    return label ? label : whole;
}

// One that is missing here, such as a GPU, is told of once and not for each case.
static void sort_backends(gg_digest *digest, gg_map *absent) {
    gg_bundles all = {0};
    sorter backends = {digest->arena, &all};
    int skipped = 0;
    for (int i = 0; i < digest->all.count; i++)
        sort_under(&backends, gg_digest_label(digest, digest->all.results[i]),
                   digest->all.results[i]);
    for (int i = 0; i < all.count; i++)
        skipped += all.items[i]->outcomes[GG_OUTCOME_SKIPPED] == all.items[i]->count;
    for (int i = 0; i < all.count; i++) {
        gg_bundle *backend = all.items[i];
        bool is_absent =
            skipped < all.count && backend->outcomes[GG_OUTCOME_SKIPPED] == backend->count;
        gg_bundles *list = is_absent ? &digest->absent : &digest->backends;
        GG_PUSH(digest->arena, list->items, list->count, backend);
        if (is_absent)
            gg_map_put(digest->arena, absent, backend->key, backend);
    }
}

static void sort_results(gg_digest *digest) {
    gg_arena *arena = digest->arena;
    gg_map absent = {0};
    sorter suites = {arena, &digest->suites}, series = {arena, &digest->series},
           causes = {arena, &digest->causes}, errors = {arena, &digest->errors};
    sort_backends(digest, &absent);
    for (int i = 0; i < digest->all.count; i++) {
        const json_t *result = digest->all.results[i];
        const char *backend = gg_digest_label(digest, result);
        const char *suite = gg_format(arena, "%s\n%s", backend, gg_field_text(result, "dtype"));
        sort_under(&suites, suite, result);
        if (gg_map_get(&absent, backend))
            continue;
        bundle_add(arena, &digest->ran, result);
        sort_under(&series, gg_format(arena, "%s\n%s", suite, gg_field_text(result, "case")),
                   result);
        if (gg_outcome_is_failure(gg_outcome_of(result)))
            sort_under(&causes,
                       gg_format(arena, "%s\n%s\n%s", gg_field_text(result, "status"), backend,
                                 gg_field_cause(arena, result)),
                       result);
        if (gg_outcome_of(result) == GG_OUTCOME_ERROR)
            sort_under(&errors, gg_field_text(result, "message"), result);
    }
    rank_causes(digest);
}

static double gravity_of_known(const gg_bundle *bundle) {
    const json_t *failure = json_object_get(bundle->results[0], "failure");
    if (!gg_is_unchecked(bundle->results[0]))
        return -1;
    if (!gg_equal(gg_field_text(failure, "status"), gg_outcome_name(GG_OUTCOME_FAIL)))
        return INFINITY;
    return json_object_get(failure, "error") ? gg_field_number(failure, "error") : 1;
}

static int worst_known_first(const void *left, const void *right) {
    const gg_bundle *a = *(gg_bundle *const *)left, *b = *(gg_bundle *const *)right;
    double x = gravity_of_known(a), y = gravity_of_known(b);
    return x > y ? -1 : x < y ? 1 : strcmp(a->key, b->key);
}

static void sort_remarks(gg_digest *digest, gg_remark kind) {
    sorter remarks = {digest->arena, &digest->remarks[kind]};
    for (int i = 0; i < digest->ran.count; i++) {
        gg_strings texts = gg_result_remarks(digest->arena, digest->ran.results[i], kind);
        for (int j = 0; j < texts.count; j++)
            sort_under(&remarks, texts.items[j], digest->ran.results[i]);
    }
    if (kind == GG_REMARK_KNOWN_FAILURE)
        sort_bundles(remarks.bundles, worst_known_first);
}

static void sort_changes(gg_digest *digest) {
    sorter groups = {digest->arena, &digest->changes};
    const json_t *changes = json_object_get(json_object_get(digest->run, "baseline"), "changes");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        sort_under(&groups,
                   gg_format(digest->arena, "%s\n%s", gg_field_text(change, "change"),
                             gg_field_text(change, "what")),
                   change);
    }
}

gg_digest gg_digest_of(gg_arena *arena, const json_t *run) {
    gg_digest digest = {.arena = arena, .run = run};
    const json_t *results = json_object_get(run, "results");
    for (size_t i = 0; i < json_array_size(results); i++)
        bundle_add(arena, &digest.all, json_array_get(results, i));
    choose_labels(&digest);
    sort_results(&digest);
    sort_changes(&digest);
    for (int kind = 0; kind < GG_REMARK_COUNT; kind++)
        sort_remarks(&digest, (gg_remark)kind);
    return digest;
}

gg_strings gg_digest_idle_backends(const gg_digest *digest) {
    const json_t *listed = json_object_get(digest->run, "backends");
    gg_strings idle = {0};
    for (size_t i = 0; i < json_array_size(listed); i++) {
        gg_backend_identity backend = identity_of(json_array_get(listed, i), "name");
        const char *label =
            gg_map_get(&digest->labels, gg_backend_label(digest->arena, &backend, GG_LABEL_WHOLE));
        bool is_idle = json_is_true(json_object_get(json_array_get(listed, i), "named"));
        for (int k = 0; k < digest->backends.count; k++) {
            const gg_bundle *own = digest->backends.items[k];
            is_idle &= !gg_equal(own->key, label) || !gg_bundle_judged(own);
        }
        if (is_idle && !gg_strings_have(&idle, label))
            gg_strings_add(digest->arena, &idle, label);
    }
    return idle;
}

int gg_bundle_judged(const gg_bundle *bundle) {
    return gg_bundle_failures(bundle) + bundle->outcomes[GG_OUTCOME_PASS] +
           bundle->outcomes[GG_OUTCOME_XFAIL];
}

bool gg_digest_has_seeds(const gg_digest *digest) {
    return digest->series.count < digest->ran.count;
}

int gg_bundle_failures(const gg_bundle *bundle) {
    int failures = 0;
    for (int outcome = 0; gg_outcome_is_failure((gg_outcome)outcome); outcome++)
        failures += bundle->outcomes[outcome];
    return failures;
}

gg_outcome gg_bundle_gravest(const gg_bundle *bundle) {
    int outcome = 0;
    while (outcome < GG_OUTCOME_PASS && !bundle->outcomes[outcome])
        outcome++;
    return (gg_outcome)outcome;
}

const json_t *gg_bundle_largest(const gg_bundle *bundle, const char *key) {
    const json_t *largest = NULL;
    for (int i = 0; i < bundle->count; i++) {
        const json_t *result = bundle->results[i];
        if (json_object_get(result, key) &&
            (!largest || gg_field_number(result, key) > gg_field_number(largest, key)))
            largest = result;
    }
    return largest;
}

gg_strings gg_bundle_cases(gg_arena *arena, const gg_bundle *bundle) {
    gg_strings names = {0};
    gg_map seen = {0};
    for (int i = 0; i < bundle->count; i++) {
        const char *name = gg_field_text(bundle->results[i], "case");
        if (!gg_map_get(&seen, name))
            gg_strings_add(arena, &names, name);
        gg_map_put(arena, &seen, name, name);
    }
    return names;
}
