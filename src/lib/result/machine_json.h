/* The "machine" object of a document. */
#pragma once

#include "lib/counter/machine.h"

#include <stdio.h>

/* GHZ and FLOOR_CYCLES are 0 if nothing measured them. */
void latput_machine_write(FILE *stream, const struct latput_machine *machine, double ghz,
                          double floor_cycles);
