/* Finds a part of a JSON value. */
#ifndef ABG_DRIVER_JSON_PATH_H
#define ABG_DRIVER_JSON_PATH_H

#include <jansson.h>

/* Returns the part that keys and indexes with dots between them name, as in "range.start" or "best.0", or
 * NULL if there is none. It belongs to `json`, which may be NULL. */
json_t *json_at(json_t *json, const char *path);

#endif
