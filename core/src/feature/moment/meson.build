library_sources += files('float_moment.c', 'float_psnr.c', 'moment_c.c')
simd_sources += files('moment_simd.c')
extractors += ['float_moment', 'float_psnr']

cuda_sources += files('moment_cuda.c')
cuda_kernel_sources += files('moment.cu')
cuda_extractors += ['float_moment', 'float_psnr']
