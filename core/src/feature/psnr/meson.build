library_sources += files('psnr.c', 'psnr_c.c')
simd_sources += files('psnr_simd.c')
extractors += ['psnr']

cuda_sources += files('psnr_cuda.c')
cuda_kernel_sources += files('psnr.cu')
cuda_extractors += ['psnr']
