library_sources += files('float_ms_ssim.c', 'float_ssim.c', 'ssim.c', 'ssim_c.c', 'ssim_stream.c')
simd_sources += files('ssim_compare_simd.c', 'ssim_simd.c')
extractors += ['float_ssim', 'float_ms_ssim']

cuda_sources += files('ssim_cuda.c')
cuda_kernel_sources += files('ssim.cu')
cuda_extractors += ['float_ssim', 'float_ms_ssim']
