/* A clock that can be stopped, so that waiting for a compiler is not counted as work. */
#ifndef ABG_BASE_CLOCK_H
#define ABG_BASE_CLOCK_H

/* Zero is a running clock. Any thread may read it, and one at a time may stop and resume it. */
typedef struct {
    _Atomic double lag; /* behind the system's clock; while stopped, the reading made negative */
} Clock;

/* Returns the seconds since some moment in the past. NULL is a clock that never stops. */
double clock_read(const Clock *clock);

/* Stop a running clock, and let it go on from the same reading. */
void clock_stop(Clock *clock);
void clock_resume(Clock *clock);

#endif
