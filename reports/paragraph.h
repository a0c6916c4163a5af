// Lines of text with a label in the margin. No line starts with a user's text.
#pragma once

#include "reports/digest.h"

enum { GG_CASES_SHOWN = 4, GG_OPERATORS_SHOWN = 12 };

typedef struct gg_paragraph {
    gg_arena *arena;
    int indent;
    gg_strings lines;
    const gg_digest *digest; // for the labels of backends; may be NULL
} gg_paragraph;

// Adds nothing for an empty text.
void gg_say(gg_paragraph *w, const char *label, const char *text);
void gg_say_each(gg_paragraph *w, const char *label, gg_strings texts);

// A name stays on its line, whatever it holds.
const char *gg_name_in(gg_paragraph *w, const json_t *object, const char *key);
const char *gg_some_names(gg_paragraph *w, gg_strings names, int most);

// `text` followed by `part`, unless that is empty.
const char *gg_with(gg_paragraph *w, const char *text, const char *separator, const char *part);

// "gemm  cpu  float32  seed 1"
const char *gg_title_of(gg_paragraph *w, const json_t *result);
