library_sources += files(
  'adm.c',
  'adm_c.c',
  'adm_csf.c',
  'adm_geometry.c',
  'adm_map.c',
  'adm_scale.c',
  'adm_stream.c',
)
simd_sources += files(
  'adm_energy_simd.c',
  'adm_simd.c',
  'adm_split_simd.c',
  'adm_weigh_simd.c',
)
x86_sources += files('adm_transform_simd.c')
neon_sources += files('adm_transform_neon.c')
extractors += ['adm']

cuda_sources += files('adm_cuda.c')
cuda_kernel_sources += files('adm.cu')
cuda_extractors += ['adm']
