library_sources += files('float_motion.c', 'float_motion_c.c')
simd_sources += files('float_motion_simd.c')
extractors += ['float_motion']

cuda_sources += files('float_motion_cuda.c')
cuda_kernel_sources += files('float_motion.cu')
cuda_extractors += ['float_motion']
