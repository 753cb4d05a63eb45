library_sources += files('ansnr.c', 'ansnr_c.c')
simd_sources += files('ansnr_simd.c')
extractors += ['float_ansnr']

cuda_sources += files('ansnr_cuda.c')
cuda_kernel_sources += files('ansnr.cu')
cuda_extractors += ['float_ansnr']
