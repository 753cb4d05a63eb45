library_sources += files('worst_block.c', 'worst_block_c.c')
simd_sources += files('worst_block_simd.c')
extractors += ['worst_block']

cuda_sources += files('worst_block_cuda.c')
cuda_kernel_sources += files('worst_block.cu')
cuda_extractors += ['worst_block']
