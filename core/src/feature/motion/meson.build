library_sources += files('motion.c', 'motion_c.c')
x86_sources += files('motion_simd.c')
neon_sources += files('motion_neon.c')
extractors += ['motion']

cuda_sources += files('motion_cuda.c')
cuda_kernel_sources += files('motion.cu')
cuda_extractors += ['motion']
