/* Work in a copy of this process that can use memory, but can do nothing else to the system. Code
 * that meets inputs which nobody has asked for must not write to a file, or signal a process. */
#pragma once

#include "lib/base/base.h"

#include <sys/types.h>

/* Zeroed, and shared with such copies. NULL on failure; munmap frees it. */
void *latput_shared_memory(size_t bytes);

/* Any other system call raises SIGSYS there. Negative on failure. */
pid_t latput_sandbox_start(void (*work)(void *), void *data);

enum latput_sandbox_end { LATPUT_WORK_DONE, LATPUT_WORK_DIED, LATPUT_NO_SANDBOX };
enum latput_sandbox_end latput_sandbox_wait(pid_t process);
