// Reading the JSON of a run. A field that is absent reads as empty or as zero.
#pragma once

#include "core/result/failure.h"

#include <jansson.h>

// A status that is not known counts as an error.
gg_outcome gg_outcome_of(const json_t *result);

const char *gg_field_text(const json_t *object, const char *key);
double gg_field_number(const json_t *object, const char *key);
long long gg_field_integer(const json_t *object, const char *key);

// A list of texts or integers.
gg_strings gg_field_list(gg_arena *arena, const json_t *object, const char *key);

// "cpu", or "faulty:fault=tf32".
const char *gg_field_backend(gg_arena *arena, const json_t *result);

// How a result fails. A file of the first release tells only a part of that.
gg_failure gg_field_failure(gg_arena *arena, const json_t *result);

// Of a failure. For a file that has none: the culprit's kernel, or else the case or the message.
const char *gg_field_cause(gg_arena *arena, const json_t *result);

// A result's tensors, the failing ones first, then the unjudged, each by falling `used`.
const json_t **gg_field_worst_tensors(gg_arena *arena, const json_t *result, int *count);
