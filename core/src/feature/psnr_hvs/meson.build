library_sources += files('psnr_hvs.c', 'psnr_hvs_c.c', 'psnr_hvs_csf.c')
simd_sources += files('psnr_hvs_simd.c')
extractors += ['psnr_hvs']

cuda_sources += files('psnr_hvs_cuda.c')
cuda_kernel_sources += files('psnr_hvs.cu')
cuda_extractors += ['psnr_hvs']
