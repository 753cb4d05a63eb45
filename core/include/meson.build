public_include = include_directories('.', 'libvmaf')

install_headers(
  'libvmaf/api.h',
  'libvmaf/catalog.h',
  'libvmaf/feature.h',
  'libvmaf/frames.h',
  'libvmaf/libvmaf.h',
  'libvmaf/log.h',
  'libvmaf/model.h',
  'libvmaf/output.h',
  'libvmaf/picture.h',
  'libvmaf/version.h',
  subdir: 'libvmaf',
)
