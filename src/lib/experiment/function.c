/* The experiment "function": how its parts fit together. */
#include "lib/experiment/function_checks.h"
#include "lib/experiment/function_loops.h"
#include "lib/experiment/function_pilot.h"
#include "lib/experiment/function_result.h"

const struct latput_experiment latput_function_experiment = {
    "function",
    .steps = {latput_check_function, latput_prepare_function, latput_sample_function,
              latput_diagnose_function},
    latput_reduce_function, latput_explain_function_death, latput_describe_function};
