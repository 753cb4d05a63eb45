cc = meson.get_compiler('c')
fs = import('fs')

have_nvtx = get_option('enable_nvtx')
if have_nvtx and host_machine.system() == 'windows'
  warning('NVTX ranges are not supported on Windows, so enable_nvtx is turned off.')
  have_nvtx = false
elif have_nvtx and not get_option('enable_cuda')
  error('enable_nvtx needs the CUDA backend: add -Denable_cuda=true.')
endif

# Contraction would fuse a multiply and an add, and change the last bit of a score.
add_project_arguments(
  '-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64', '-ffp-contract=off', '-fno-math-errno',
  cc.get_supported_arguments('-Wshadow', '-Wvla', '-Wmissing-prototypes', '-Wno-missing-field-initializers'),
  language: 'c',
)

threads_dep = dependency('threads')
math_dep = cc.find_library('m', required: false)
jansson_dep = dependency('jansson', version: '>= 2.11')

private_include = [public_include, include_directories('.')]
library_deps = [threads_dep, math_dep, jansson_dep]
library_args = ['-DVMAF_BUILDING_LIBRARY', '-DVMAF_VERSION="@0@"'.format(meson.project_version())]
library_sources = []

# A folder includes only those listed before it.
foreach folder : ['base', 'picture', 'score', 'cuda', 'feature', 'model', 'report', 'engine']
  subdir(folder)
endforeach

cuda_reports = []
if get_option('enable_cuda')
  library_sources += cuda_sources
  library_deps += cc.find_library('dl', required: false)
  private_include += cuda_include
  foreach source : cuda_kernel_sources
    module = custom_target(
      input: source,
      output: ['@BASENAME@.fatbin.c', '@BASENAME@.ptxas.txt'],
      depfile: '@BASENAME@.fatbin.c.d',
      command: [nvcc_script, 'compile', '@INPUT@', '@OUTPUT@', nvcc.full_path(), nvcc_args,
                '-I', meson.current_source_dir(), '-I', meson.current_source_dir() / '../include'],
    )
    library_sources += module[0]
    cuda_reports += module[1]
  endforeach
endif

# Bits that are added to every context's cpumask.
if not (get_option('enable_asm') and get_option('enable_avx512'))
  library_args += '-DVMAF_BUILD_CPUMASK=@0@'.format(get_option('enable_asm') ? 48 : 255)
endif

simd_levels = {}
if not get_option('enable_asm')
  library_args += ['-include', 'base/no_simd.h']
elif host_machine.cpu_family() == 'x86_64'
  avx2_args = ['-mavx2', '-mfma', '-mbmi', '-mbmi2']
  avx512_args = avx2_args + ['-mavx512f', '-mavx512cd', '-mavx512bw', '-mavx512dq', '-mavx512vl']
  icl_args = ['-mavx512vnni', '-mavx512vbmi', '-mavx512vbmi2', '-mavx512ifma', '-mavx512vpopcntdq']
  simd_levels = {'avx2': avx2_args, 'avx512': avx512_args, 'avx512icl': avx512_args + icl_args}
  simd_sources += x86_sources
elif host_machine.cpu_family() == 'aarch64' and host_machine.endian() == 'little'
  simd_levels = {'neon': []}
  simd_sources += neon_sources
endif

simd_objects = []
foreach level, args : simd_levels
  simd_objects += static_library('vmaf_' + level, simd_sources,
    c_args: library_args + args + ['-DSIMD_' + level.to_upper()],
    include_directories: private_include,
    gnu_symbol_visibility: 'hidden',
    pic: true,
  ).extract_all_objects(recursive: false)
endforeach

# Compiled once: the installed libraries, the CLI and the tests all take these objects.
libvmaf_core = static_library('vmaf_core', library_sources,
  objects: simd_objects,
  c_args: library_args,
  include_directories: private_include,
  dependencies: library_deps,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

libvmaf = library('vmaf',
  objects: libvmaf_core.extract_all_objects(recursive: true),
  dependencies: library_deps,
  version: meson.project_version(),
  install: true,
)

libvmaf_dep = declare_dependency(link_with: libvmaf, include_directories: public_include)
meson.override_dependency('libvmaf', libvmaf_dep)
libvmaf_static_dep = declare_dependency(link_with: libvmaf_core, include_directories: public_include)
libvmaf_private_dep = declare_dependency(
  link_with: libvmaf_core,
  include_directories: private_include,
  dependencies: library_deps,
)

import('pkgconfig').generate(libvmaf,
  name: 'libvmaf',
  filebase: 'libvmaf',
  description: 'Perceptual video quality: VMAF and related metrics',
  subdirs: ['.', 'libvmaf'],
)
