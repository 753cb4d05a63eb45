library_sources += files(
  'cambi.c',
  'cambi_c.c',
  'cambi_heatmap.c',
  'cambi_picture.c',
  'cambi_visibility.c',
)
simd_sources += files('cambi_simd.c')
extractors += ['cambi']
