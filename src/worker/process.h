/* The fresh process that runs an errand, and what became of it. */
#pragma once

#include "worker/board.h"

enum ending { ENDED_WELL, ENDED_BADLY, ENDED_INTERRUPTED };

struct outcome {
    enum ending ending;
    int signal; /* that killed it, if one did */
    struct latput_error how;
};

/* Makes the board, and takes over the signals that latput_process_run waits for. */
struct board *latput_board_new(struct latput_error *error);

/* Runs the board's errand. A process that makes no progress for TIMEOUT_SECONDS is killed. */
struct outcome latput_process_run(struct board *board, double timeout_seconds);

/* The other side: does the errand if ARGV says that this is such a process, and exits. */
void latput_process_serve(char **argv);
