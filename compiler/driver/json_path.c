#include "compiler/driver/json_path.h"

#include <stdlib.h>
#include <string.h>

/* json_object_getn() would need jansson 2.14, which Ubuntu 22.04 lacks. */
static json_t *find_member(json_t *json, const char *name, size_t length) {
    if (json_is_array(json) && length && strspn(name, "0123456789") == length)
        return json_array_get(json, strtoull(name, NULL, 10));
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(json, key, value) {
        if (strlen(key) == length && memcmp(key, name, length) == 0)
            return value;
    }
    return NULL;
}

json_t *json_at(json_t *json, const char *path) {
    for (size_t length = 0; json && *path; path += length + (path[length] == '.')) {
        length = strcspn(path, ".");
        json = find_member(json, path, length);
    }
    return json;
}
