test('threads', run_cmocka,
  args: executable('test_threads', 'test_threads.c', dependencies: client_dep),
  depends: sim_if_any,
  env: sim_env,
  protocol: 'tap',
  suite: 'faults',
  timeout: 300,
)

# For `tools/dev tsan`. It compiles the library's plain C again, and takes the SIMD kernels and the
# simulator as they are, since instrumenting those takes minutes.
executable('test_threads_tsan',
  'test_threads.c', '../engine/fixture.c', '../support/support.c', library_sources,
  objects: simd_objects,
  c_args: library_args + ['-fsanitize=thread', '-g1'],
  link_args: '-fsanitize=thread',
  include_directories: [private_include, include_directories('..', '../support')],
  dependencies: [library_deps, cmocka_dep],
  override_options: ['optimization=0'],
  build_by_default: false,
)
