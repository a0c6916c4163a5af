// A line that a program sends back over the exec protocol.
#pragma once

#include "gradgate/backend.h"

// The first four are the statuses of the ABI.
typedef enum gg_reply {
    GG_REPLY_OK = GG_BACKEND_OK,
    GG_REPLY_ERROR = GG_BACKEND_FAILED,
    GG_REPLY_UNSUPPORTED = GG_BACKEND_UNSUPPORTED,
    GG_REPLY_UNAVAILABLE = GG_BACKEND_UNAVAILABLE,
    GG_REPLY_VERSION,
    GG_REPLY_DEVICE,
    GG_REPLY_ARITHMETIC,
    GG_REPLY_OPERATOR,
    GG_REPLY_RECOVERS,
    GG_REPLY_EXTERNAL_DATA,
    GG_REPLY_UNKNOWN,
} gg_reply;

// Undoes the line's escapes in place. `text` gets what follows its first word.
gg_reply gg_reply_parse(char *line, const char **text);

// What follows `word` and a space, or NULL if the line starts otherwise.
const char *gg_reply_after(const char *line, const char *word);
