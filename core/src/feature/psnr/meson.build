library_sources += files('psnr.c', 'psnr_c.c')
simd_sources += files('psnr_simd.c')
extractors += ['psnr']
