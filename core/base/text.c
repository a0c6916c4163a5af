// Globs, numbers, suggestions and quoting.
#include "core/base/text.h"

#include "core/base/random.h"
#include "core/base/utf8.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#define ALPHANUMERIC "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

bool gg_equal(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

bool gg_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool gg_ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

void gg_strings_add(gg_arena *arena, gg_strings *list, const char *text) {
    GG_PUSH(arena, list->items, list->count, text);
}

bool gg_strings_have(const gg_strings *list, const char *text) {
    for (int i = 0; i < list->count; i++)
        if (gg_equal(list->items[i], text))
            return true;
    return false;
}

static int by_bytes(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void gg_strings_sort(gg_strings *list) {
    if (list->count)
        qsort(list->items, (size_t)list->count, sizeof *list->items, by_bytes);
}

const char *gg_strings_join(gg_arena *arena, const gg_strings *list, const char *separator) {
    size_t length = 1;
    for (int i = 0; i < list->count; i++)
        length += strlen(list->items[i]) + strlen(separator);
    char *text = GG_NEW(arena, char, (int64_t)length), *end = text;
    for (int i = 0; i < list->count; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), list->items[i]);
    return text;
}

static bool is_wildcard(char c) {
    return c == '*' || c == '?';
}

const char *gg_glob_of(gg_arena *arena, const char *text) {
    char *glob = GG_NEW(arena, char, 2 * (int64_t)strlen(text) + 1), *end = glob;
    for (; *text; *end++ = *text++)
        if (is_wildcard(*text))
            *end++ = '\\';
    return glob;
}

bool gg_glob_is_literal(const char *glob) {
    for (const char *c = glob; *c; c++)
        if (is_wildcard(*c) && (c == glob || c[-1] != '\\'))
            return false;
    return true;
}

static bool matches(const char *glob, const char *text, bool with_escapes) {
    const char *after_star = NULL, *retry = NULL;
    while (*text) {
        bool is_escape = with_escapes && *glob == '\\' && is_wildcard(glob[1]);
        if (*glob == '*') {
            after_star = ++glob;
            retry = text;
        } else if (*glob == '?') {
            glob++;
            do // one character, not one byte, of UTF-8
                text++;
            while ((*text & 0xC0) == 0x80);
        } else if (glob[is_escape] == *text) {
            glob += 1 + is_escape;
            text++;
        } else if (after_star) {
            glob = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    return glob[strspn(glob, "*")] == '\0';
}

bool gg_glob_matches(const char *glob, const char *text) {
    return matches(glob, text, false) || (strchr(glob, '\\') && matches(glob, text, true));
}

bool gg_any_glob_matches(const gg_strings *globs, const char *text) {
    for (int i = 0; i < globs->count; i++)
        if (gg_glob_matches(globs->items[i], text))
            return true;
    return false;
}

bool gg_parse_integer(const char *text, int64_t *value) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return end != text && !*end && errno == 0 && !isspace((unsigned char)*text);
}

bool gg_parse_real(const char *text, double *value) {
    const char *word = text + (*text == '-' || *text == '+');
    word += *word == '.';
    if (strcasecmp(word, "inf") == 0 || strcasecmp(word, "nan") == 0) {
        *value = copysign(tolower(*word) == 'i' ? INFINITY : NAN, *text == '-' ? -1 : 1);
        return true;
    }
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end && !text[strspn(text, "0123456789+-.eE")] && isfinite(*value);
}

enum { LONGEST_WORD = 64 };

// Edits from a to b, ignoring case; a swap of neighbours is one.
static int edit_distance(const char *a, const char *b) {
    int rows = (int)strlen(a), columns = (int)strlen(b), cost[LONGEST_WORD][LONGEST_WORD];
    if (rows >= LONGEST_WORD || columns >= LONGEST_WORD)
        return LONGEST_WORD;
    for (int i = 0; i <= rows; i++)
        for (int j = 0; j <= columns; j++) {
            if (!i || !j) {
                cost[i][j] = i + j;
                continue;
            }
            int differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] = MIN(cost[i - 1][j - 1] + differs, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[rows][columns];
}

void gg_suggestion_offer(gg_suggestion *suggestion, const char *candidate) {
    int distance = edit_distance(suggestion->word, candidate);
    bool close = distance < LONGEST_WORD && distance <= 1 + (int)strlen(suggestion->word) / 4;
    if (close && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *gg_suggestion_text(gg_suggestion *suggestion) {
    if (!suggestion->best)
        return "";
    snprintf(suggestion->text, sizeof suggestion->text, "; did you mean '%s'?", suggestion->best);
    return suggestion->text;
}

// A name too long for a file is cut, and made unique again by a hash.
const char *gg_escape_file_name(gg_arena *arena, const char *name) {
    enum { LONGEST_NAME = 240, HASH_LENGTH = 9 };
    const char *whole = name;
    bool only_dots = !name[strspn(name, ".")];
    char *escaped = GG_NEW(arena, char, 3 * (int64_t)strlen(name) + 1), *end = escaped;
    for (; *name; name++)
        if (!only_dots && strchr(ALPHANUMERIC "-._~", *name))
            *end++ = *name;
        else
            end += snprintf(end, 4, "%%%02X", (unsigned char)*name);
    if (end - escaped > LONGEST_NAME)
        snprintf(escaped + LONGEST_NAME - HASH_LENGTH, HASH_LENGTH + 1, "~%08x",
                 gg_key_name((gg_key){0}, whole).words[0]);
    return escaped;
}

static bool is_printable(const char *text) {
    uint32_t code;
    for (int length; *text; text += length)
        if (!(length = gg_utf8_decode(text, &code)) || gg_utf8_is_control(code))
            return false;
    return true;
}

// Reports spell such bytes out, so the word must not hold them. The shell would drop a newline at
// the end of what printf gives, so those alone stay as they are.
static const char *quote_through_printf(gg_arena *arena, const char *word) {
    size_t length = strlen(word);
    while (length && word[length - 1] == '\n')
        length--;
    char *format = GG_NEW(arena, char, 4 * (int64_t)length + 1), *end = format;
    for (size_t i = 0; i < length; i++)
        if (strchr(ALPHANUMERIC "._/:=,+@[] ", word[i]))
            *end++ = word[i];
        else
            end += snprintf(end, 5, "\\%03o", (unsigned char)word[i]);
    return gg_format(arena, "\"$(printf '%s')%s\"", format, word + length);
}

const char *gg_shell_quote(gg_arena *arena, const char *word) {
    if (*word && !word[strspn(word, ALPHANUMERIC "-._/:=,+@%")])
        return word;
    if (!is_printable(word))
        return quote_through_printf(arena, word);
    char *quoted = GG_NEW(arena, char, 4 * (int64_t)strlen(word) + 3), *end = quoted;
    *end++ = '\'';
    for (; *word; word++)
        if (*word == '\'')
            end = stpcpy(end, "'\\''");
        else if (gg_starts_with(word, "##")) // which would be a command to a CI server
            end = stpcpy(end, "#''");
        else
            *end++ = *word;
    *end = '\'';
    return quoted;
}

const char *gg_yaml_quote(gg_arena *arena, const char *text) {
    char *quoted = GG_NEW(arena, char, 4 * (int64_t)strlen(text) + 3), *end = quoted;
    *end++ = '"';
    while (*text) {
        uint32_t code;
        int length = gg_utf8_decode(text, &code);
        if (!length) // YAML cannot hold this byte; in a glob, this matches it
            *end++ = '?';
        else if (gg_utf8_is_control(code) || code == 0xFEFF)
            end += snprintf(end, 7, code < 256 ? "\\x%02X" : "\\u%04X", code & 0xFFFF);
        else
            end = mempcpy(stpcpy(end, strchr("\"\\", *text) ? "\\" : ""), text, (size_t)length);
        text += length ? length : 1;
    }
    *end = '"';
    return quoted;
}
