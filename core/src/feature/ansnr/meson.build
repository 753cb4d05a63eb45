library_sources += files('ansnr.c', 'ansnr_c.c')
simd_sources += files('ansnr_simd.c')
extractors += ['float_ansnr']
