library_sources += files('motion.c', 'motion_c.c')
simd_sources += files('motion_simd.c')
extractors += ['motion']
