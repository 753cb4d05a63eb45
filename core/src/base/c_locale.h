/* Numbers as text, whatever locale the host program has set. */

#ifndef VMAF_BASE_C_LOCALE_H
#define VMAF_BASE_C_LOCALE_H

#include <locale.h>

/* Switches the calling thread to the C locale; pass the result to vmaf_c_locale_leave(). */
locale_t vmaf_c_locale_enter(void);
void vmaf_c_locale_leave(locale_t previous);

#endif
