// Lines of text with a label in the margin.
#include "reports/paragraph.h"

#include "reports/spell.h"

#include <string.h>

enum { TEXT_COLUMN = 12 };

void gg_say(gg_paragraph *w, const char *label, const char *text) {
    char *rest = gg_format(w->arena, "%s", text);
    for (; rest && *rest; label = "")
        gg_strings_add(w->arena, &w->lines,
                       gg_format(w->arena, "%*s%-*s%s", w->indent, "", TEXT_COLUMN - w->indent,
                                 label, gg_spell_line(w->arena, strsep(&rest, "\n"))));
}

void gg_say_each(gg_paragraph *w, const char *label, gg_strings texts) {
    for (int i = 0; i < texts.count; i++)
        gg_say(w, label, texts.items[i]);
}

const char *gg_name_in(gg_paragraph *w, const json_t *object, const char *key) {
    return gg_spell_line(w->arena, gg_field_text(object, key));
}

const char *gg_some_names(gg_paragraph *w, gg_strings names, int most) {
    return gg_spell_line(w->arena, gg_spell_some(w->arena, &names, most));
}

const char *gg_with(gg_paragraph *w, const char *text, const char *separator, const char *part) {
    return *part ? gg_format(w->arena, "%s%s%s", text, separator, part) : text;
}

const char *gg_title_of(gg_paragraph *w, const json_t *result) {
    const char *title = gg_with(w, gg_field_text(result, "case"), "  ",
                                w->digest ? gg_digest_label(w->digest, result)
                                          : gg_field_backend(w->arena, result));
    title = gg_with(w, title, "  ", gg_field_text(result, "dtype"));
    return gg_format(w->arena, "%s  seed %lld", gg_spell_line(w->arena, title),
                     gg_field_integer(result, "seed"));
}
