/* Which of a case's values are worked out for each call, what they use, and in what order. */
#pragma once

#include "workload/workload.h"

/* The parameter that SPEC sets all or part of. -1 for a variable: a name that is no parameter, or
 * an option such as "p.offset" of a buffer among SPECS. */
int spec_parameter(const Spec *spec, const GPtrArray *specs, const Prototype *prototype);

/* Whether it names an argument or a variable. Its own name means the user's symbol there. */
gboolean spec_names_members(const Spec *spec, const GPtrArray *specs, const Prototype *prototype);

/* Whether it is, or may turn out to be, more than constants: it is no buffer, and no literal. */
gboolean spec_is_expression(const Spec *spec, const GPtrArray *specs, const Workload *workload);

/* Whether TEXT needs the value of NAME, at once or through the expressions among SPECS. Those must
 * have an order. */
gboolean text_needs(const char *text, const char *name, const GPtrArray *specs);

/* Whether one object must serve all calls, since --init or once() gets it. */
gboolean spec_is_state(const Spec *buffer, const GPtrArray *specs, const Workload *workload);

/* The buffers and expressions among SPECS, each after all that it uses. It borrows them. */
GPtrArray *specs_in_order(const GPtrArray *specs, const Workload *workload, GError **error);
