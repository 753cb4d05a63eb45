library_sources += files('vif.c', 'vif_c.c', 'vif_pyramid.c')
simd_sources += files('vif_simd.c')
extractors += ['vif']
