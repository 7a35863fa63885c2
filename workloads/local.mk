ASSETS += \
	workloads/libm/acos-inputs workloads/libm/acosf-inputs workloads/libm/acosh-inputs \
	workloads/libm/acoshf-inputs workloads/libm/asin-inputs workloads/libm/asinf-inputs \
	workloads/libm/asinh-inputs workloads/libm/asinhf-inputs workloads/libm/atan-inputs \
	workloads/libm/atan2-inputs workloads/libm/atan2f-inputs workloads/libm/atanf-inputs \
	workloads/libm/atanh-inputs workloads/libm/atanhf-inputs workloads/libm/cbrt-inputs \
	workloads/libm/cbrtf-inputs workloads/libm/ceil-inputs workloads/libm/ceilf-inputs \
	workloads/libm/copysign-inputs workloads/libm/copysignf-inputs \
	workloads/libm/cos-inputs workloads/libm/cosf-inputs workloads/libm/cosh-inputs \
	workloads/libm/coshf-inputs workloads/libm/erf-inputs workloads/libm/erfc-inputs \
	workloads/libm/erfcf-inputs workloads/libm/erff-inputs workloads/libm/exp-inputs \
	workloads/libm/exp10-inputs workloads/libm/exp10f-inputs workloads/libm/exp2-inputs \
	workloads/libm/exp2f-inputs workloads/libm/expf-inputs workloads/libm/expm1-inputs \
	workloads/libm/expm1f-inputs workloads/libm/fabs-inputs workloads/libm/fabsf-inputs \
	workloads/libm/fdim-inputs workloads/libm/fdimf-inputs workloads/libm/floor-inputs \
	workloads/libm/floorf-inputs workloads/libm/fma-inputs workloads/libm/fmaf-inputs \
	workloads/libm/fmax-inputs workloads/libm/fmaxf-inputs workloads/libm/fmin-inputs \
	workloads/libm/fminf-inputs workloads/libm/fmod-inputs workloads/libm/fmodf-inputs \
	workloads/libm/frexp-inputs workloads/libm/frexpf-inputs workloads/libm/hypot-inputs \
	workloads/libm/hypotf-inputs workloads/libm/ilogb-inputs workloads/libm/ilogbf-inputs \
	workloads/libm/ldexp-inputs workloads/libm/ldexpf-inputs workloads/libm/lgamma-inputs \
	workloads/libm/lgammaf-inputs workloads/libm/llrint-inputs \
	workloads/libm/llrintf-inputs workloads/libm/llround-inputs \
	workloads/libm/llroundf-inputs workloads/libm/log-inputs workloads/libm/log10-inputs \
	workloads/libm/log10f-inputs workloads/libm/log1p-inputs workloads/libm/log1pf-inputs \
	workloads/libm/log2-inputs workloads/libm/log2f-inputs workloads/libm/logb-inputs \
	workloads/libm/logbf-inputs workloads/libm/logf-inputs workloads/libm/lrint-inputs \
	workloads/libm/lrintf-inputs workloads/libm/lround-inputs workloads/libm/lroundf-inputs \
	workloads/libm/modf-inputs workloads/libm/modff-inputs workloads/libm/nan-inputs \
	workloads/libm/nanf-inputs workloads/libm/nearbyint-inputs \
	workloads/libm/nearbyintf-inputs workloads/libm/nextafter-inputs \
	workloads/libm/nextafterf-inputs workloads/libm/nexttoward-inputs \
	workloads/libm/nexttowardf-inputs workloads/libm/pow-inputs workloads/libm/powf-inputs \
	workloads/libm/remainder-inputs workloads/libm/remainderf-inputs \
	workloads/libm/remquo-inputs workloads/libm/remquof-inputs workloads/libm/rint-inputs \
	workloads/libm/rintf-inputs workloads/libm/round-inputs workloads/libm/roundf-inputs \
	workloads/libm/scalbln-inputs workloads/libm/scalblnf-inputs \
	workloads/libm/scalbn-inputs workloads/libm/scalbnf-inputs workloads/libm/sin-inputs \
	workloads/libm/sincos-inputs workloads/libm/sincosf-inputs workloads/libm/sinf-inputs \
	workloads/libm/sinh-inputs workloads/libm/sinhf-inputs workloads/libm/sqrt-inputs \
	workloads/libm/sqrtf-inputs workloads/libm/tan-inputs workloads/libm/tanf-inputs \
	workloads/libm/tanh-inputs workloads/libm/tanhf-inputs workloads/libm/tgamma-inputs \
	workloads/libm/tgammaf-inputs workloads/libm/trunc-inputs workloads/libm/truncf-inputs \
	workloads/string/memchr-inputs workloads/string/memcmp-inputs \
	workloads/string/memcpy-inputs workloads/string/memmem-inputs \
	workloads/string/memmove-inputs workloads/string/mempcpy-inputs \
	workloads/string/memrchr-inputs workloads/string/memset-inputs \
	workloads/string/rawmemchr-inputs workloads/string/stpcpy-inputs \
	workloads/string/stpncpy-inputs workloads/string/strcasecmp-inputs \
	workloads/string/strcat-inputs workloads/string/strchr-inputs \
	workloads/string/strchrnul-inputs workloads/string/strcmp-inputs \
	workloads/string/strcpy-inputs workloads/string/strcspn-inputs \
	workloads/string/strlen-inputs workloads/string/strncasecmp-inputs \
	workloads/string/strncat-inputs workloads/string/strncmp-inputs \
	workloads/string/strncpy-inputs workloads/string/strnlen-inputs \
	workloads/string/strpbrk-inputs workloads/string/strrchr-inputs \
	workloads/string/strspn-inputs workloads/string/strstr-inputs
