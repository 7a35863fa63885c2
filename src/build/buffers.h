/* A case's buffers, strings and planes, and the number that its cycles are divided by. */
#pragma once

#include "build/description.h"

gboolean buffer_describe(const Description *it, const Spec *spec, struct latput_buffer *buffer,
                         GError **error);

/* Without --per: the elements of the first buffer whose size can vary, or a vector's lanes. */
void per_describe(const Description *it);
