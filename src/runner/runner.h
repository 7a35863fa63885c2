/* The runner: a job file in, one JSON document on standard output.
 *
 *     RUNNER [JOB-FILE [--progress]]
 *
 * With --progress, descriptor 3 gets lines of "JOB PERCENT": how far that job, counted from 0, has
 * come; and of "JOB PERCENT check" during its exhaustive check. A failure of the whole run is a
 * line on standard error that starts with "latput: ". The exit status is the command's. SIGINT or
 * SIGTERM end the document early, but whole. */
#pragma once

int latput_runner_main(int argc, char **argv);
