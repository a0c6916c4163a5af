// How the reports spell texts and numbers.
#pragma once

#include "core/base/text.h"

// Valid UTF-8: a byte that does not belong to a character becomes \xNN.
const char *gg_spell_valid(gg_arena *arena, const char *text);

// One line that a terminal or an XML parser takes as text. Control characters, and those that
// turn the direction of writing, become \xNN or \uNNNN too.
const char *gg_spell_line(gg_arena *arena, const char *text);

// A line that no CI server takes for a command, as it would "::error" at the start, or "##[error]".
const char *gg_spell_for_log(gg_arena *arena, const char *line);

// In characters. A text that is cut ends with "...".
int gg_spell_width(const char *text);
const char *gg_spell_clipped(gg_arena *arena, const char *text, int width);

// "1,907"
const char *gg_spell_count(gg_arena *arena, long long count);

// "1 seed", "20 seeds"
const char *gg_spell_amount(gg_arena *arena, long long count, const char *noun);

// "2e-5"
const char *gg_spell_real(gg_arena *arena, double x);

// An error as a multiple of its limit: "0.43x", "41x" or "inf".
const char *gg_spell_share(gg_arena *arena, double used);

// "a, b, c and 26 more"
const char *gg_spell_some(gg_arena *arena, const gg_strings *items, int most);
