library_sources += files('ciede.c', 'ciede_c.c')
simd_sources += files('ciede_simd.c')
extractors += ['ciede']

cuda_sources += files('ciede_cuda.c')
cuda_kernel_sources += files('ciede.cu')
cuda_extractors += ['ciede']
