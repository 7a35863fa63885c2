/* A worker's last act: noting where it crashed. */
#pragma once

#include "lib/inputs/crash.h"

/* From now on, a fault fills CRASH and then kills the process as it would have. Gives the calling
 * thread an alternate stack. A signal that the code under test already handles is left to it. */
void latput_watch_crashes(struct latput_crash *crash);
