/* Marks the functions that the shared library exports. */

#ifndef LIBVMAF_API_H
#define LIBVMAF_API_H

#if defined(_WIN32) && defined(VMAF_BUILDING_LIBRARY)
#define VMAF_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define VMAF_API __attribute__((visibility("default")))
#else
#define VMAF_API
#endif

#endif
