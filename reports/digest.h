// A run, counted and folded once for all the reports that are text.
#pragma once

#include "reports/fields.h"

// From the gravest to the mildest.
typedef enum gg_cause_kind {
    GG_CAUSE_CRASH, // or a hang
    GG_CAUSE_WRONG,
    GG_CAUSE_ERROR,
    GG_CAUSE_EXPLAINED, // by an arithmetic that could be declared
    GG_CAUSE_XPASS,
    GG_CAUSE_KIND_COUNT
} gg_cause_kind;

// "wrong", and "wrong results".
const char *gg_cause_kind_word(gg_cause_kind kind);
const char *gg_cause_kind_title(gg_cause_kind kind);

// Results that belong together, in the order of the run.
typedef struct gg_bundle {
    const char *key;
    const json_t **results;
    int count;
    int outcomes[GG_OUTCOME_COUNT];
    gg_cause_kind kind; // of a cause
    const char *title;  // of a cause, or of one that stands for the rest
} gg_bundle;

typedef struct gg_bundles {
    gg_bundle **items;
    int count;
} gg_bundles;

typedef enum gg_remark {
    GG_REMARK_WARNING,
    GG_REMARK_UNJUDGED,
    GG_REMARK_UNSUPPORTED,
    GG_REMARK_SKIPPED,
    GG_REMARK_KNOWN_FAILURE,
    GG_REMARK_NOTE,
    GG_REMARK_COUNT
} gg_remark;

typedef struct gg_digest {
    gg_arena *arena;
    const json_t *run;
    gg_bundle all;
    gg_bundle ran;               // those of backends that were not skipped as a whole
    gg_bundles backends, absent; // by backend, whose label is the key
    gg_map labels;               // by "name:options"
    gg_bundles suites;           // by backend and type
    gg_bundles series;           // by case, backend and type: one result for each seed
    gg_bundles causes;  // failures by cause and backend, the gravest kind first, then the largest
    gg_bundles changes; // against the baseline, by kind and subject
    gg_bundles errors;  // by message
    gg_bundles remarks[GG_REMARK_COUNT]; // by text, which is the key
} gg_digest;

gg_digest gg_digest_of(gg_arena *arena, const json_t *run);

// A short name for the backend of a result, which no other of the run has.
const char *gg_digest_label(const gg_digest *digest, const json_t *result);

// The labels of those that were named with -b, and judged nothing.
gg_strings gg_digest_idle_backends(const gg_digest *digest);

bool gg_digest_has_seeds(const gg_digest *digest);

int gg_bundle_judged(const gg_bundle *bundle);
int gg_bundle_failures(const gg_bundle *bundle);
gg_outcome gg_bundle_gravest(const gg_bundle *bundle);

// The result with the largest number under `key`, or NULL if none has one.
const json_t *gg_bundle_largest(const gg_bundle *bundle, const char *key);

// Each name once.
gg_strings gg_bundle_cases(gg_arena *arena, const gg_bundle *bundle);

// Whether it is a known failure whose entry does not say how it fails.
bool gg_is_unchecked(const json_t *result);

// What one result has to say of a kind.
gg_strings gg_result_remarks(gg_arena *arena, const json_t *result, gg_remark kind);
const char *gg_remark_label(gg_remark kind);
