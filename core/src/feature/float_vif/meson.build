library_sources += files('float_vif.c', 'float_vif_c.c', 'float_vif_stream.c')
simd_sources += files('float_vif_simd.c')
extractors += ['float_vif']

cuda_sources += files('float_vif_cuda.c')
cuda_kernel_sources += files('float_vif.cu')
cuda_extractors += ['float_vif']
