/* Stands in for the generated header, as a build that found no decoder writes it. */

#define VMAF_HAVE_DAV1D 0
#define VMAF_HAVE_LIBAV 0
#define VMAF_MODULE_INSTALLED ""
