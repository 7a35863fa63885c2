/* The registers that a loop must keep for its caller. */
#pragma once

#define SAVE "push rbx; push rbp; push r12; push r13; push r14; push r15\n"
#define RESTORE "pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx\n"
