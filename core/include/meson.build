public_include = include_directories('.', 'libvmaf')

install_headers(
  'libvmaf/aggregates.h',
  'libvmaf/api.h',
  'libvmaf/backend.h',
  'libvmaf/catalog.h',
  'libvmaf/damage_map.h',
  'libvmaf/feature.h',
  'libvmaf/frames.h',
  'libvmaf/ladder.h',
  'libvmaf/libvmaf.h',
  'libvmaf/log.h',
  'libvmaf/model.h',
  'libvmaf/output.h',
  'libvmaf/picture.h',
  'libvmaf/statistics.h',
  'libvmaf/trace.h',
  'libvmaf/version.h',
  subdir: 'libvmaf',
)

if get_option('enable_cuda')
  install_headers('libvmaf/cuda_frames.h', 'libvmaf/libvmaf_cuda.h', subdir: 'libvmaf')
endif
