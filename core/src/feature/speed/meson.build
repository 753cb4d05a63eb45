library_sources += files('speed.c', 'speed_c.c', 'speed_matrix.c', 'speed_model.c')
simd_sources += files('speed_simd.c')
extractors += ['speed_chroma', 'speed_temporal']

cuda_sources += files('speed_cuda.c')
cuda_kernel_sources += files('speed_covariance.cu', 'speed_matrix.cu', 'speed_residual.cu')
cuda_extractors += ['speed_chroma', 'speed_temporal']
