/* The C library that latput itself runs with: libc, libm and libmvec. */
#pragma once

#include "build/object.h"

typedef enum { LIBM, LIBC, LIBMVEC, SYSTEM_LIBRARIES } SystemLibrary;

/* Whether libm or libc defines SYMBOL. */
gboolean system_defines(const char *symbol);

/* Whether libm defines it, rather than libc. */
gboolean system_is_math_function(const char *symbol);

/* Whether it is a name of the vector ABI, as those of libmvec are. */
gboolean system_is_vector_name(const char *symbol);

/* Where it would be. A system need not have libmvec. */
const char *system_library_path(SystemLibrary library);

/* Read once, and kept. One that is missing has no symbols. */
const Object *system_library(SystemLibrary library);
