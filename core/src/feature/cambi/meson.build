library_sources += files(
  'cambi.c',
  'cambi_c.c',
  'cambi_heatmap.c',
  'cambi_picture.c',
  'cambi_visibility.c',
)
simd_sources += files('cambi_simd.c')
extractors += ['cambi']

cuda_sources += files('cambi_cuda.c')
cuda_kernel_sources += files('cambi_banding.cu', 'cambi_planes.cu', 'cambi_pool.cu')
cuda_extractors += ['cambi']
