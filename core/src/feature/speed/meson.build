library_sources += files('speed.c', 'speed_c.c', 'speed_matrix.c', 'speed_model.c')
simd_sources += files('speed_simd.c')
extractors += ['speed_chroma', 'speed_temporal']
