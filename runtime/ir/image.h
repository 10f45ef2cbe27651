/* The .abgc format: a program as versioned, checksummed bytes. */
#ifndef ABG_IR_IMAGE_H
#define ABG_IR_IMAGE_H

#include "runtime/ir/program.h"

/* Appends the program's image. Equal programs give equal bytes. */
void image_write(const Program *program, Text *image);

/* Returns whether the bytes begin as an image does, whatever its version or condition. */
bool image_is_recognised(const void *bytes, size_t length);

/* Loads and verifies an image, which is only read during the call. The caller releases the program
 * with program_free(). Returns NULL if the image is damaged or of a newer version. */
Program *image_read(const void *bytes, size_t length, Error *error);

#endif
