/* Places as the protocol gives them: lines and UTF-16 units, both from 0, in files that URIs name. */
#ifndef ABG_DRIVER_LSP_PLACE_H
#define ABG_DRIVER_LSP_PLACE_H

#include <jansson.h>

#include "compiler/syntax/source.h"
#include "runtime/base/text.h"

/* Finds the offset of a position; one beyond its line, or the text, is at the end. Fails if it is no
 * position. */
bool place_read(const Source *source, const json_t *position, uint32_t *offset);

/* Returns a new range, or NULL without memory. */
json_t *place_range(Span span);

/* Appends the path of a `file:` URI. Returns false, appending nothing, for any other. */
bool place_read_uri(const char *uri, Text *path);

/* Returns a new URI for a source. A bundled one is first copied into the cache, so that an editor can open
 * it. Returns NULL if that fails. */
json_t *place_uri(const Source *source);

#endif
