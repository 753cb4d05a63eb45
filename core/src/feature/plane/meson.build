# What the floating-point metrics share. It adds no extractor.
library_sources += files('plane_c.c', 'resampler.c', 'rows.c', 'taps.c')
simd_sources += files('plane_simd.c')

cuda_sources += files('plane_cuda.c')
cuda_kernel_sources += files('plane.cu')
