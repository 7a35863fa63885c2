/* The machine as JSON, and the little that it takes to write JSON with libc alone. */
#pragma once

#include "measure/machine.h"

#include <stdio.h>

/* Each writes a comma, then one member of an object. */
void latput_json_string(FILE *stream, const char *key, const char *value);
void latput_json_number(FILE *stream, const char *key, double value);
void latput_json_bool(FILE *stream, const char *key, bool value);

/* A string alone. */
void latput_json_quote(FILE *stream, const char *text);

/* Writes the "machine" object. GHZ and FLOOR_CYCLES are 0 if nothing measured them. */
void latput_describe_machine(FILE *stream, const struct latput_machine *machine, double ghz,
                             double floor_cycles);
