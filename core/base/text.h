// Small things done with strings: globs, numbers, suggestions and quoting.
#pragma once

#include "core/base/arena.h"

#include <stdbool.h>

bool gg_equal(const char *a, const char *b);
bool gg_starts_with(const char *text, const char *prefix);
bool gg_ends_with(const char *text, const char *suffix);

typedef struct gg_strings {
    const char **items;
    int count;
} gg_strings;

void gg_strings_add(gg_arena *arena, gg_strings *list, const char *text);
bool gg_strings_have(const gg_strings *list, const char *text);
void gg_strings_sort(gg_strings *list);
const char *gg_strings_join(gg_arena *arena, const gg_strings *list, const char *separator);

// Only * and ? are special, since names hold brackets and backslashes. \* and \? also match
// those characters themselves.
bool gg_glob_matches(const char *glob, const char *text);
bool gg_any_glob_matches(const gg_strings *globs, const char *text);

// The glob that matches only this text, and whether a glob is such a one.
const char *gg_glob_of(gg_arena *arena, const char *text);
bool gg_glob_is_literal(const char *glob);

// Whole texts in decimal; reals may also be inf or nan, with YAML's dot or without.
bool gg_parse_integer(const char *text, int64_t *value);
bool gg_parse_real(const char *text, double *value);

// Finds the candidate that a misspelt word most likely meant. Starts as {.word = ...}.
typedef struct gg_suggestion {
    const char *word, *best;
    int distance;
    char text[128];
} gg_suggestion;

void gg_suggestion_offer(gg_suggestion *suggestion, const char *candidate);

// "; did you mean 'x'?", or "" if nothing came close.
const char *gg_suggestion_text(gg_suggestion *suggestion);

// Every byte but A-Za-z0-9-._~ as %XX, so that any name is one harmless file name.
const char *gg_escape_file_name(gg_arena *arena, const char *name);

// One word for a POSIX shell.
const char *gg_shell_quote(gg_arena *arena, const char *word);

// A YAML scalar in double quotes, which reads back as the same text.
const char *gg_yaml_quote(gg_arena *arena, const char *text);
