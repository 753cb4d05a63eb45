# The stand-in libcuda.so.1; see README.md. Where it cannot be built, these stay as they are.
cuda_sim_lib = disabler()
cuda_sim_dep = disabler()
cuda_sim_dir = meson.current_build_dir()
if (host_machine.system() != 'linux' or host_machine.cpu_family() != 'x86_64'
    or not add_languages('cpp', native: false, required: false))
  warning('The CUDA simulator needs Linux on x86-64 and a C++ compiler, so its tests are not built.')
  subdir_done()
endif

sim_include = [include_directories('.'), cuda_include]
sim_threads_and_dl = [
  dependency('threads'),
  meson.get_compiler('cpp').find_library('dl', required: false),
]
sim_options = ['cpp_std=c++17', 'optimization=2', 'b_lto=false']
# Fibers return on other stacks than they were called on, which a shadow stack forbids.
sim_args = ['-fcf-protection=none']

sim_core = static_library('cuda_sim_core',
  files(
    'common.cpp',
    'device/fault_reporter.cpp',
    'device/fiber.cpp',
    'device/grid.cpp',
    'device/kernel.cpp',
    'device/shared_memory.cpp',
    'driver/address_space.cpp',
    'driver/api_context.cpp',
    'driver/api_copy.cpp',
    'driver/api_device.cpp',
    'driver/api_error.cpp',
    'driver/api_memory.cpp',
    'driver/api_module.cpp',
    'driver/api_stream.cpp',
    'driver/call.cpp',
    'driver/control.cpp',
    'driver/queue.cpp',
  ),
  cpp_args: sim_args,
  dependencies: sim_threads_and_dl,
  gnu_symbol_visibility: 'inlineshidden',
  include_directories: sim_include,
  override_options: sim_options,
  pic: true,
)

sim_module = generator(find_program('wrap_module.sh'),
  arguments: '@INPUT@',
  capture: true,
  output: '@PLAINNAME@.cpp',
)
sim_module_args = sim_args + [
  '-include', meson.current_source_dir() / 'device/builtins.hpp',
  '-ffp-contract=off',
  '-fno-math-errno',
  '-fno-strict-aliasing',
  '-fsanitize=alignment',
  (get_option('b_sanitize').contains('undefined') ? '-fno-sanitize-recover=alignment'
                                                  : '-fsanitize-undefined-trap-on-error'),
  '-Wno-unknown-pragmas',
  # The unnamed namespace around a module makes whatever its headers declare look local.
  '-Wno-unused-function',
  '-Wno-unused-const-variable',
]

cuda_sim_lib = shared_library('cuda',
  cuda_kernel_sources.length() > 0 ? sim_module.process(cuda_kernel_sources) : [],
  cpp_args: sim_module_args,
  dependencies: sim_threads_and_dl,
  gnu_symbol_visibility: 'inlineshidden',
  include_directories: [sim_include, private_include],
  # It stays loaded after dlclose, as its counters and its thread must.
  link_args: ['-Wl,-z,nodelete', '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map'],
  link_depends: 'exports.map',
  link_language: 'cpp',
  link_whole: sim_core,
  override_options: sim_options,
  soversion: 1,
)
cuda_sim_dep = declare_dependency(link_with: cuda_sim_lib, include_directories: sim_include)

# The simulator's own tests carry a private copy of it, so their kernels stay out of the library.
sim_tests = {
  'sim': executable('test_sim',
    files('tests/harness.c', 'tests/driver_cases.c', 'tests/kernel_cases.c', 'tests/stream_cases.c'),
    sim_module.process('tests/kernels.cu', 'tests/intrinsics.cu'),
    c_args: '-D_GNU_SOURCE',
    cpp_args: sim_module_args,
    dependencies: sim_threads_and_dl,
    include_directories: [sim_include, private_include],
    link_whole: sim_core,
    override_options: sim_options,
  ),
  'sim_library': executable('test_sim_library', 'tests/test_library.c',
    c_args: '-D_GNU_SOURCE',
    dependencies: [cmocka_dep, sim_threads_and_dl],
    include_directories: sim_include,
  ),
}
foreach name, program : sim_tests
  test(name, program,
    depends: cuda_sim_lib,
    env: {'CMOCKA_MESSAGE_OUTPUT': 'TAP', 'LD_LIBRARY_PATH': cuda_sim_dir},
    protocol: 'tap',
    suite: 'sim',
    timeout: 300,
  )
endforeach

test('cli_cuda', cli_test_python,
  args: ['-B', cli_cuda_test],
  depends: [vmaf_cli, cuda_sim_lib],
  env: cli_test_env + {'VMAF_CUDA_SIM': cuda_sim_dir, 'VMAF_CUDA_TWINS': ' '.join(cuda_extractors)},
  protocol: 'tap',
  suite: 'sim',
  timeout: 600,
)
