# A metric's meson.build adds to library_sources, to simd_sources, and to extractors: for each name
# there, it defines `const VmafExtractor vmaf_<name>_extractor`.
extractors = []
simd_sources = []

library_sources += files('catalog.c', 'feature_extractor.c', 'registry.c', 'request.c')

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
  'plane',
]
  if fs.exists(metric / 'meson.build')
    subdir(metric)
  endif
endforeach

extractor_list = []
foreach name : extractors
  extractor_list += 'X(@0@)'.format(name)
endforeach
library_sources += configure_file(
  output: 'extractor_list.h',
  configuration: {'VMAF_EXTRACTORS(X)': ' '.join(extractor_list)},
)
