library_sources += files('ciede.c', 'ciede_c.c')
simd_sources += files('ciede_simd.c')
extractors += ['ciede']
