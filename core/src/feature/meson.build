# A metric's meson.build adds to library_sources, to simd_sources, and to extractors: for each name
# there, it defines `const VmafExtractor vmaf_<name>_extractor`.
extractors = []
simd_sources = []
# A kernel that has a body for each architecture goes in these, in place of simd_sources.
x86_sources = []
neon_sources = []

library_sources += files('catalog.c', 'damage_map.c', 'feature_extractor.c', 'registry.c', 'request.c')
cuda_sources += files('cuda_extractor.c')

foreach metric : [
  'adm',
  'ansnr',
  'cambi',
  'ciede',
  'float_adm',
  'float_motion',
  'float_vif',
  'moment',
  'motion',
  'null',
  'psnr',
  'psnr_hvs',
  'speed',
  'ssim',
  'vif',
  'worst_block',
  'plane',
]
  subdir(metric)
endforeach

extractor_lists = configuration_data()
foreach macro, names : {'VMAF_EXTRACTORS': extractors, 'VMAF_CUDA_EXTRACTORS': cuda_extractors}
  rows = []
  foreach name : names
    rows += 'X(@0@)'.format(name)
  endforeach
  extractor_lists.set(macro + '(X)', ' '.join(rows))
endforeach
library_sources += configure_file(output: 'extractor_list.h', configuration: extractor_lists)
