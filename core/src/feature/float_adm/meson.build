library_sources += files('float_adm.c', 'float_adm_c.c', 'float_adm_stream.c')
simd_sources += files('float_adm_simd.c')
extractors += ['float_adm']

cuda_sources += files('float_adm_cuda.c')
cuda_kernel_sources += files('float_adm.cu')
cuda_extractors += ['float_adm']
