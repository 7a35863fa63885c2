/* The step that plans a function's rounds. */
#pragma once

#include "lib/experiment/experiment.h"

latput_step_function latput_prepare_function;
