/* Threads that each play on their own copy of a line. */
#ifndef ABG_SEARCH_CREW_H
#define ABG_SEARCH_CREW_H

#include "runtime/base/threads.h"
#include "runtime/game/line.h"

/* Returns false with an error. A budget that stops is no failure here: the caller sees it afterwards. */
typedef bool Shift(void *context, const Worker *worker, Line *line, Error *error);

/* Runs `shift` as threads_run() does. A lone worker has `line` itself; several have a copy each, with a
 * referee and random numbers of its own. The first to fail dismisses the rest and gives the error. */
bool crew_run(Line *line, unsigned threads, Budget *budget, Shift *shift, void *context, Error *error);

/* Makes `copy`, a line of another referee of the same game, the same as `line`. */
bool crew_follow(Line *copy, const Line *line, Error *error);

#endif
