/* Lowers a file's claims, and either half of a mapping. */
#ifndef ABG_LOWER_CLAIMS_H
#define ABG_LOWER_CLAIMS_H

#include "compiler/lower/lowering.h"

/* Writes ENTRY_CLAIM for the view's mover, and describes the claims in the program, but for their images. */
Int write_claims(Lowering *lowering);

/* Write the source's half of the mapping with this index, and the image's half of a mapping. */
void write_mapping_source(Lowering *lowering, uint32_t index);
void write_mapping_image(Lowering *lowering, const TypedMapping *mapping);

/* Return the value of a TERM_EXPORT, and of a TERM_INDEX of one. */
Value lower_export(Lowering *lowering, const Term *term);
Value lower_export_member(Lowering *lowering, const Term *term);

#endif
