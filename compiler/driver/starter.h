/* The game that `abg new` writes. */
#ifndef ABG_DRIVER_STARTER_H
#define ABG_DRIVER_STARTER_H

/* All of it that follows the line with the title. */
extern const char starter_rules[];

#endif
