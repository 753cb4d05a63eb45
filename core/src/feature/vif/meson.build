library_sources += files('vif.c', 'vif_c.c', 'vif_map.c', 'vif_pyramid.c')
simd_sources += files('vif_map_simd.c')
x86_sources += files('vif_simd.c')
neon_sources += files('vif_neon.c')
extractors += ['vif']

cuda_sources += files('vif_cuda.c')
cuda_kernel_sources += files('vif.cu')
cuda_extractors += ['vif']
