/* Errors as values: library code fills one in and returns; only a command prints it. */
#ifndef ABG_BASE_ERROR_H
#define ABG_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef enum {
    ERROR_NONE,
    ERROR_INPUT,  /* a fault in the user's file, position or move */
    ERROR_USAGE,  /* a wrong call */
    ERROR_BUDGET, /* time, nodes or memory ran out */
    ERROR_SYSTEM, /* an allocation, a write or another program failed */
} ErrorKind;

enum { ERROR_MESSAGE_SIZE = 4096 };

/* Zero means no error. The message starts in lower case and has no final newline. */
typedef struct {
    ErrorKind kind;
    char message[ERROR_MESSAGE_SIZE];
} Error;

/* Replaces what `error` holds. Returns false, so that a caller can `return error_set(...)`. */
bool error_set(Error *error, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3);

/* Records a failed allocation. Returns false. */
bool error_out_of_memory(Error *error);

/* Puts context before the message ("line 3: "). Returns false. */
bool error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* Adds to the end of the message, which is cut if it does not fit. Returns false. */
bool error_append(Error *error, const char *format, ...) PRINTF_LIKE(2);

#endif
