library_sources += files('float_motion.c', 'float_motion_c.c')
simd_sources += files('float_motion_simd.c')
extractors += ['float_motion']
