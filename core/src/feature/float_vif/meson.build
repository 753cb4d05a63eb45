library_sources += files('float_vif.c', 'float_vif_c.c', 'float_vif_stream.c')
simd_sources += files('float_vif_simd.c')
extractors += ['float_vif']
