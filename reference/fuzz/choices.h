// What the search, the shrinking and the sizes need to know of choices.
#pragma once

#include "reference/fuzz/fuzz.h"

// NULL if there is none.
gg_choice *gg_choice_find(const gg_choices *choices, int step, const char *name);

// A copy whose texts are in the arena too.
gg_choices gg_choices_copy(gg_arena *arena, const gg_choices *choices);

gg_strings gg_options_split(gg_arena *arena, const char *options);

// Whether it has its first option, or a size that is least likely to matter.
bool gg_choice_is_plain(const gg_choice *choice);
enum { GG_PLAIN_SIZE = 3 };

// The index of the option that covers most; any of those that tie.
int gg_choice_steer(gg_fuzz *f, const char *name, const gg_strings *options);

// As gg_pick. Unless `is_free`, only what is given can differ from the first option.
const char *gg_pick_if(gg_fuzz *f, const char *name, const char *options, bool is_free);

gg_choice gg_choice_record(gg_fuzz *f, gg_choice choice);

gg_features gg_features_of(gg_arena *arena, gg_coverage *coverage, const gg_choices *choices);

// Sizes fall into classes. No pick gives a rare one unless it is given: 0, or a long axis.
typedef enum { GG_SIZE_ZERO, GG_SIZE_LONG, GG_SIZE_VERY_LONG } gg_rare_size;

// Gives one of these sizes a rare value, in the class that covers most. False if none can have it.
bool gg_give_rare_size(gg_fuzz *f, const gg_choices *sizes, gg_rare_size kind);

// The next smaller size of its class, or else a small one. 0 for a size of 1 or less.
int64_t gg_size_below(int64_t size);

// The next larger size of any class, or INT64_MAX.
int64_t gg_size_above(int64_t size);
