# Keep project() the same as in core/meson.build: either folder can be the source root.
project('libvmaf', 'c',
  version: '3.2.0',
  license: 'BSD-2-Clause-Patent',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2', 'default_library=both'],
)

repo_root = meson.current_source_dir()

if get_option('python') != ''
  subdir('python/needs')
endif
subdir('core/include')
subdir('core/src')
if get_option('enable_tools')
  subdir('tools')
  subdir('tools/manual')
  subdir('core/test')
endif
if get_option('python') != ''
  subdir('python')
endif
