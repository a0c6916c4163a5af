// A result's JSON, built up round by round. docs/results.md describes it.
#pragma once

#include "harness/judge/judge.h"

void gg_result_set_text(json_t *result, const char *key, const char *text);

// Appends to the list under `key`, unless it has this text.
void gg_result_remark(json_t *result, const char *key, const char *text);

// Adds a line to the message.
void gg_result_say(json_t *result, const char *text);

// Gives a culprit or a tensor the fields of its worst element.
void gg_result_set_worst(json_t *object, const gg_worst *worst);

// Keeps a tensor's worst verdict. `likely` is where it may be in the list, and moves on past it.
void gg_result_add_tensor(json_t *result, const gg_tensor_verdict *v, size_t *likely);

// The culprit, the counts, and each tensor where this round is its worst so far.
void gg_result_add_round(json_t *result, const gg_round_record *record);
