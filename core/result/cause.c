// The cause of a failure: what is left of it without the case, the shapes, the seed and the
// numbers.
#include "core/result/result.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST = 100, LONGEST_ENDING = 64 };

static char *normalised(gg_arena *arena, const char *text) {
    char *kept = GG_NEW(arena, char, (int64_t)strcspn(text, "\n") + 1), *end = kept;
    for (const char *c = text; *c && *c != '\n';) {
        bool starts_word = c == text || !isalnum((unsigned char)c[-1]);
        const char *closing = starts_word && strchr("'\"", *c) ? strchr(c + 1, *c) : NULL;
        size_t path = c == text || c[-1] == ' ' ? strcspn(c, " :\n") : 0;
        const char *slash = *c == '/' ? memrchr(c, '/', path) : NULL;
        if (closing) {
            *end++ = '*';
            c = closing + 1;
        } else if (slash) {
            c = slash + 1;
        } else if (starts_word && isdigit((unsigned char)c[*c == '-' ? 1 : 0])) {
            *end++ = '*';
            for (c++; isdigit((unsigned char)*c) ||
                      (*c && strchr(".,e+-", *c) && c[1] && strchr("0123456789+-", c[1]));)
                c++;
        } else {
            *end++ = *c++;
        }
    }
    return kept;
}

static bool continues(char byte) {
    return (byte & 0xC0) == 0x80;
}

const char *gg_without_particulars(gg_arena *arena, const char *text) {
    char *kept = normalised(arena, text), *end = kept + strnlen(kept, LONGEST);
    for (int i = 0; i < 3 && continues(*end); i++)
        end++;
    *end = '\0';
    return kept;
}

// A runtime's message begins with where it comes from, and ends with what is wrong. Python's
// traceback may follow.
static const char *ending_of(gg_arena *arena, const char *text) {
    gg_strings lines = {0};
    for (char *rest = gg_text_copy(arena, text); rest && !gg_starts_with(rest, "Traceback (");) {
        const char *line = strsep(&rest, "\n");
        if (line[strspn(line, " ")])
            gg_strings_add(arena, &lines, normalised(arena, line + strspn(line, " ")));
    }
    const char *kept = gg_strings_join(arena, &lines, " ");
    if (strlen(kept) <= LONGEST_ENDING)
        return kept;
    const char *last = lines.items[lines.count - 1];
    if (strlen(last) <= LONGEST_ENDING && strlen(last) > LONGEST_ENDING / 4)
        return last;
    const char *start = kept + strlen(kept) - LONGEST_ENDING, *space = strchr(start, ' ');
    while (continues(*start))
        start++;
    return gg_format(arena, "...%s", space && space[1] ? space : start);
}

// With no culprit, only a case of one operator says which is wrong. The cases of a sweep count as
// one.
static const char *wrong_values(gg_arena *arena, const gg_result *result) {
    const char *what = NULL;
    for (int i = 0; i < result->tensor_count; i++) {
        const gg_tensor_verdict *v = &result->tensors[i];
        if (v->status == GG_TENSOR_FAIL)
            what = gg_starts_with(v->name, "grad/") && (!what || gg_equal(what, "gradients"))
                       ? "gradients"
                       : "values";
    }
    if (what && result->forward.count == 1)
        return gg_format(arena, "wrong %s of %s", what, result->forward.items[0]);
    return what ? gg_format(arena, "wrong %s in %.*s", what, (int)strcspn(result->name, "["),
                            result->name)
                : NULL;
}

// Integers have kernels of their own, and a bug that is not about NaN would show in numbers too.
static const char *symptom_of(const gg_result_culprit *culprit) {
    const gg_worst *worst = &culprit->worst;
    if (culprit->symptom || !worst->known)
        return culprit->symptom;
    if (GG_TYPE_BIT(worst->type) & GG_INTEGERS)
        return "wrong integers";
    if (!worst->over || worst->over_special < worst->over)
        return NULL;
    return gg_equal(worst->expected, "nan")       ? "loses a NaN"
           : gg_ends_with(worst->expected, "inf") ? "loses an infinity"
                                                  : "gives NaN or infinity";
}

static const char *with_mark(gg_arena *arena, const char *text, const char *mark) {
    return mark ? gg_format(arena, "%s%s %s", text, strchr(text, ':') ? "," : ":", mark) : text;
}

static const char *site_name(gg_arena *arena, const gg_result_culprit *culprit) {
    return gg_format(arena, "%s %s", culprit->site.op, gg_phase_name(culprit->site.phase));
}

const char *gg_culprit_name(gg_arena *arena, const gg_result_culprit *culprit) {
    return with_mark(arena, site_name(arena, culprit), symptom_of(culprit));
}

// A node within a gradient or a function ran on the backend's forward kernel. A crash is graver
// than the wrong values that came before it.
static const char *kernel_symptom(gg_arena *arena, const gg_result *result, gg_outcome outcome) {
    const gg_result_culprit *culprit = result->culprit;
    for (int i = 0; i < result->later_count && outcome != GG_OUTCOME_FAIL; i++)
        culprit = result->later[i].is_error ? &result->later[i] : culprit;
    const char *kernel = culprit->kernel ? gg_format(arena, "%s forward", culprit->kernel)
                                         : site_name(arena, culprit);
    kernel = with_mark(arena, kernel, culprit->group.count ? "only beside other nodes" : NULL);
    if (outcome != GG_OUTCOME_FAIL)
        return gg_format(arena, "%s in %s", gg_outcome_name(outcome), kernel);
    return with_mark(arena, kernel,
                     culprit->is_error && !culprit->group.count ? ending_of(arena, culprit->message)
                                                                : symptom_of(culprit));
}

const char *gg_result_symptom(gg_arena *arena, const gg_result *result) {
    gg_outcome outcome = result->outcome == GG_OUTCOME_XFAIL ? result->failed_as : result->outcome;
    if (!gg_outcome_is_failure(outcome))
        return NULL;
    if (outcome == GG_OUTCOME_XPASS)
        return "a known failure passes";
    if (result->cause || result->culprit)
        return result->cause ? result->cause : kernel_symptom(arena, result, outcome);
    bool is_fail = outcome == GG_OUTCOME_FAIL;
    const char *values = is_fail ? wrong_values(arena, result) : NULL;
    if (values || !result->message.count)
        return values ? values : gg_outcome_name(outcome);
    const char *message = gg_without_particulars(arena, result->message.items[0]);
    return is_fail ? message : gg_format(arena, "%s: %s", gg_outcome_name(outcome), message);
}

bool gg_result_is_explained(const gg_result *result) {
    return result->explained_by && result->explained_by->is_likely;
}

const char *gg_result_cause(gg_arena *arena, const gg_result *result) {
    if (!gg_outcome_is_failure(result->outcome))
        return NULL;
    const char *cause = gg_result_symptom(arena, result);
    if (result->cause || result->outcome != GG_OUTCOME_FAIL)
        return cause;
    return with_mark(arena, cause,
                     gg_result_is_explained(result) ? "looser arithmetic"
                     : result->only_with ? gg_format(arena, "only with %s", result->only_with)
                                         : NULL);
}
