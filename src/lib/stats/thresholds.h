/* Every threshold that sampling and the statistics rest on, with its reason. */
#pragma once

/* Samples. */

/* Short enough to fit between interrupts, long enough to drown the timer's step and its fences. */
#define LATPUT_SAMPLE_NS 4000.0
#define LATPUT_SAMPLE_STEPS 400.0
#define LATPUT_SAMPLE_FENCES 100.0
/* Filling and draining the pipeline adds up to a reorder window's worth of cycles to a run. A run
 * of this many calls, or of this many cycles, makes that less than 1%. */
#define LATPUT_LONG_RUN_CALLS 1024.0
#define LATPUT_LONG_RUN_CYCLES 64e3
/* A run that must be shorter than this has its ends measured, and taken out. */
#define LATPUT_SHORT_RUN_CYCLES 16e3
/* The most that those ends can add: a window that waits for memory. */
#define LATPUT_DRAIN_CYCLES 600.0
/* What they leave unknown: about one mispredicted exit from the loop. */
#define LATPUT_EDGE_CYCLES 20.0
/* With five, one outlier does not reach the quartiles. Long samples stop at this much time. */
#define LATPUT_MIN_SAMPLES 5
#define LATPUT_MIN_SAMPLES_SECONDS 500e-6
/* A sample is cut short if its inputs take longer than this to make, or the time limit would be
 * lost. */
#define LATPUT_STAGING_SECONDS 1e-3
/* After so long, the last probe says little about the core. */
#define LATPUT_STALE_SECONDS 30e-6
/* The scheduler takes a CPU away for no less; a longer gap is checked against the thread's clock.
 */
#define LATPUT_PREEMPTION_SECONDS 100e-6
/* A sample is this many reads of the PMU long, so that their jitter stays small. */
#define LATPUT_SAMPLE_READS 50.0
/* A read of the PMU that takes longer than this has left user space. */
#define LATPUT_TRAP_CYCLES 400.0

/* The quiet-core gate. */

/* Until a quiet core has been seen: NOPs within this of the core's known width. */
#define LATPUT_KNOWN_WIDTH_MARGIN 1.1
/* After that: each canary within this of its best. Either reads within 1.5% on a quiet core. */
#define LATPUT_CANARY_MARGIN 1.03
/* A limit that nothing meets rises by 1% in this time, up to this much over a best that two rounds
 * have seen. A sibling, however light, adds more than that to the window canary. */
#define LATPUT_LOOSENING_SECONDS 0.02
#define LATPUT_LOOSEST_MARGIN 1.08
/* A short sample across a larger change of clock speed cannot be converted to cycles. */
#define LATPUT_CLOCK_CHANGE 0.015
/* No change of clock speed between two probes slows the chain by this much: an interrupt did. */
#define LATPUT_INTERRUPTED_CHAIN 1.5
/* The rounds need patience more than the pilot does, which gets this share of it. */
#define LATPUT_PILOT_PATIENCE 0.25
/* A multiplication must come out this near to a whole number of additions. */
#define LATPUT_CALIBRATION_TOLERANCE 0.03

/* The pilot. */

/* It makes this many calls for each default time limit, to meet any cost that recurs every 65,536.
 */
#define LATPUT_PILOT_CALLS 70e3
/* It takes no more than the first share of the time limit; or the second, if a function that can
 * count its calls needs that for all of them. */
#define LATPUT_PILOT_SHARE 0.125
#define LATPUT_COUNTING_PILOT_SHARE 0.5
/* One that changes no memory can only meet rare inputs. That takes no longer than this for the C
 * library's functions, whose inputs are chosen, and for one whose arguments are all constant. */
#define LATPUT_STATELESS_PILOT_SECONDS 1e-3
#define LATPUT_CONSTANT_PILOT_SECONDS 0.02
/* Interrupts are shorter than this. After a longer spike, the pilot looks four times as long for a
 * second, since rare inputs come at random. */
#define LATPUT_LONGEST_INTERRUPT_SECONDS 150e-6
/* Random accesses reach 95% of a table's lines after three times as many calls. No cache is much
 * larger than this, and none takes longer for a line. */
#define LATPUT_VISITS_PER_LINE 3.0
#define LATPUT_LARGEST_CACHE_BYTES 64e6
#define LATPUT_CYCLES_PER_LINE 50.0
/* What a small program and its libraries hold. In the library, all beyond that may be the loop's.
 */
#define LATPUT_PROGRAM_BYTES (3 << 20)
/* A nap may end on a core that shares no cache with the last. More memory than this would take too
 * long to fetch again, so such a loop spins for a quiet core; but only for so long in one round. */
#define LATPUT_MOVABLE_BYTES 1e6
#define LATPUT_SPINNING_SECONDS 0.01
/* A cost has settled when twice as many calls change it by less; and is still drifting at the end
 * if two doublings in a row each change it by more than the second. */
#define LATPUT_SETTLED_CHANGE 0.01
#define LATPUT_DRIFTING_CHANGE 0.03
/* On Zen cores, a loop of a fresh process often costs up to a third more until, some milliseconds
 * on, an interrupt makes the branch predictor learn it again. So the first round of a function of
 * this many cycles warms up for this long, and all rounds do if the others differ from it, or if
 * its cost varies: what the predictor makes of its branches then goes on changing for as long. */
#define LATPUT_SETTLING_CYCLES 100.0
#define LATPUT_SETTLING_SECONDS 0.025
#define LATPUT_SETTLING_CHANGE 0.02
#define LATPUT_UNSETTLED_PRECISIONS 3.0 /* an interval this wide shows rounds of both kinds */
/* A predictor takes about this long to learn what holds for all inputs of a branchy function. It
 * does so anew for each copy of the loop, whose first calls cost up to a tenth more. */
#define LATPUT_TRAINING_CALLS 12e3
#define LATPUT_TRAINING_CYCLES 800e3
/* Samples of constant work scatter by a third of this. */
#define LATPUT_STEADY_SCATTER 0.015
/* Interrupts take 0.4 to 2% of a quiet guest's time. Outliers that take this much, beyond twice
 * their share of the reference chain's time, twice in a row, are the function's own. That chain
 * runs long enough to meet several; more than the last share is a passing burst. */
#define LATPUT_SPIKE_SHARE 0.01
#define LATPUT_CONTROL_SECONDS 0.015
#define LATPUT_MOST_INTERRUPTED_SHARE 0.02
/* A round spans this many of them, so that whole periods lie within it. */
#define LATPUT_SPIKES_PER_ROUND 4.5
/* A sibling can double a sample. A spike that adds more than this shows even so. */
#define LATPUT_UNMISTAKABLE_SPIKE 1.5

/* Choosing a function's loops. */

/* Buffers are used again within a run, or chained for real, only if that changes the cost by less.
 */
#define LATPUT_REUSE_CHANGE 0.02
/* The most that the first calls after a filling lose to the caches. */
#define LATPUT_FILLING_SHARE 0.15
#define LATPUT_CHAIN_CHANGE 0.05
/* A trial of that ends after this long; and has hung after this long, beyond its calls' time. */
#define LATPUT_TRIAL_SECONDS 0.02
#define LATPUT_TRIAL_TIMEOUT_SECONDS 0.2
/* Beside a call of this many cycles, no cache that its inputs could hit by chance saves much. */
#define LATPUT_DEAR_CYCLES 1000.0
/* A state has run out after a reset if later calls cost less than this share of the first. */
#define LATPUT_RUN_OUT_SHARE 0.6
/* No window overlaps much of a call this long: how it is chained hardly matters. */
#define LATPUT_UNOVERLAPPED_CYCLES 20e3
/* From here on that is under 0.1%, so latency and throughput share one loop. */
#define LATPUT_LONG_CALL_CYCLES 1e6

/* Estimates. */

#define LATPUT_DEFAULT_PRECISION 0.01
#define LATPUT_DEFAULT_MAX_SECONDS 2.0
/* The median of nine fresh processes was never 1% off in 2,300 runs. Rounds that take this share
 * of the time limit average within themselves, and fewer do. Three give some interval. */
#define LATPUT_MIN_ROUNDS 10
#define LATPUT_LONG_ROUND_SHARE 0.025
#define LATPUT_MIN_LONG_ROUNDS 5
#define LATPUT_FEWEST_ROUNDS 3
/* The share of rounds cut from each end, where the cost itself is steady. */
#define LATPUT_TRIM 0.2
/* Outliers lie this many interquartile ranges out, and at least this share of the value. */
#define LATPUT_FENCE_SPREADS 3.0
#define LATPUT_FENCE_SHARE 0.03
/* Outliers in this share of the rounds are the function's; interrupts hit a few in a hundred. */
#define LATPUT_SPIKY_ROUNDS 0.4
/* Two modes lie this many of their interquartile ranges apart, and this share of the value. */
#define LATPUT_MODE_SPREADS 4.0
#define LATPUT_MODE_SHARE 0.02
/* Where longer rounds help, they are this many times as long: a process costs as much as that. */
#define LATPUT_HIGH_EFFORT 4
#define LATPUT_SETTLED_EFFORT 16 /* and a long warm-up more */
/* A ratio this many precisions from 1 may yet prove to be the same, and needs a finer interval. */
#define LATPUT_NEAR_RATIO 3.0
/* Drift is the scatter between this many consecutive batches of rounds. */
#define LATPUT_DRIFT_BATCHES 5
/* Few rounds cannot rule out that each follows the last, so their correlation is taken this many
 * standard errors high; but no higher than this, or no interval would ever close. */
#define LATPUT_CORRELATION_ERRORS 1.0
#define LATPUT_MOST_CORRELATION 0.9
/* No figure needs to be known more finely, and one near zero has no relative precision. */
#define LATPUT_FINEST_CYCLES 0.004
/* The timer's cycles replace the PMU's where they are this much more: the rest is the kernel's. */
#define LATPUT_KERNEL_FACTOR 1.05
#define LATPUT_KERNEL_CYCLES 5.0

/* Latency. */

/* A figure within this of an empty function's is only a bound: placement moves that by as much. */
#define LATPUT_FLOOR_FACTOR 1.1
#define LATPUT_FLOOR_CYCLES 0.25
/* A chain binds its loop if the loop gains this share of a longer link. Within a quarter of the
 * throughput the ports may bind it instead; so there it must gain nearly all, unless the loop is so
 * long that the rest can go into the systematic error. */
#define LATPUT_STRICTLY_JUDGED_CYCLES 200.0
#define LATPUT_BINDING_GAIN 0.5
#define LATPUT_NEAR_THROUGHPUT 1.25
#define LATPUT_BINDING_GAIN_NEAR_THROUGHPUT 0.85
#define LATPUT_FULL_GAIN 0.95
/* The longer link has two multiplications, one more for each of these cycles, and at most so many:
 * about a tenth, which is enough to see, and too little to bind a loop that was not bound. */
#define LATPUT_CYCLES_PER_LENGTHENING 50.0
#define LATPUT_MOST_LENGTHENING 32.0
/* Beyond this the longer link is lost in the noise, and the link is under 0.5% anyway. */
#define LATPUT_JUDGED_CYCLES 2000.0
/* The link's two bitwise operations; and the least that a load takes. */
#define LATPUT_BITWISE_CYCLES 2.0
#define LATPUT_LOAD_CYCLES 4.0
/* A real chain can miss a slow word that never feeds the next call. A link through memory shows
 * that only if it is this much longer, since it adds loads and stalls of its own. */
#define LATPUT_MEMORY_LINK_FACTOR 2.0

/* A gate is to catch twice its limit, so an interval that ends well short of that clears a ratio.
 */
#define LATPUT_GATE_REACH 1.5
/* For each side of its first attempt, and doubled for each further one. Waits may take thrice as
 * long. */
#define LATPUT_GATE_SECONDS 0.08
#define LATPUT_GATE_PATIENCE 3

/* Checks. */

/* Inputs for each part of a comparison: some 40 ms in all for cheap code, and enough for the rarest
 * edge to come a few times. An input with buffers takes about four times as long to make. */
#define LATPUT_DRAWN_INPUTS 4096
#define LATPUT_EDGE_INPUTS 16384
#define LATPUT_CONTRACT_INPUTS 32768
#define LATPUT_UNSTATED_INPUTS 8192
#define LATPUT_OUTSIDE_INPUTS 4096
#define LATPUT_BUFFER_INPUT_DIVISOR 4
/* A part also ends once its buffers have had this many bytes for each of those inputs. */
#define LATPUT_BYTES_PER_INPUT 1024
/* A function alone only has to show what would spoil its timing. */
#define LATPUT_LONE_INPUTS 64
#define LATPUT_LONE_LISTED_INPUTS 16384
#define LATPUT_FEWEST_INPUTS 4
/* An input that takes more CPU time than this divides all those numbers by the step, and again for
 * each further step. The steps are wide, so that a machine's load does not move code across one. */
#define LATPUT_CHEAP_INPUT_SECONDS 4e-6
#define LATPUT_INPUT_COST_STEP 8
/* Listed rows are the user's own choice, so all are compared if that takes no longer than this. */
#define LATPUT_LISTED_INPUT_SECONDS 5.0
/* An edge on which the baseline takes this many times as long as usual is left out; and within a
 * stated range, at least this long. */
#define LATPUT_SLOW_INPUT_FACTOR 1000
#define LATPUT_SLOW_INPUT_SECONDS 0.1
/* CPU time after which a part ends: within a stated range, beyond what its inputs should take; and
 * outside one. */
#define LATPUT_STATED_SECONDS 2.0
#define LATPUT_UNSTATED_SECONDS 0.03
