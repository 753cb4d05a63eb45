test('misuse', run_cmocka,
  args: executable('test_misuse', 'test_misuse.c', dependencies: client_dep),
  protocol: 'tap',
  suite: 'faults',
  timeout: 300,
)
test('properties', run_cmocka,
  args: executable('test_properties', 'test_properties.c', dependencies: test_dep),
  protocol: 'tap',
  suite: 'faults',
  timeout: 600,
)

limits_env = cli_test_env + {
  'PYTHONPATH': repo_root / 'tools/test',
  'VMAF_SANITIZED': get_option('b_sanitize') == 'none' ? '' : '1',
}
limits_needs = [vmaf_cli]

if cc.has_function('__libc_memalign')
  dl_dep = cc.find_library('dl', required: false)
  # Its malloc() runs before a sanitizer has started.
  injector = static_library('injector', 'injector.c', c_args: '-fno-sanitize=all', pic: true)
  test('allocation', run_cmocka,
    args: executable('test_allocation', 'test_allocation.c',
      dependencies: [client_dep, dl_dep],
      link_whole: injector,
    ),
    depends: sim_if_any,
    env: sim_env,
    protocol: 'tap',
    suite: 'faults',
    timeout: 600,
  )
  preloaded_injector = shared_module('preloaded_injector', link_whole: injector, dependencies: dl_dep)
  limits_env += {'VMAF_INJECTOR': preloaded_injector.full_path()}
  limits_needs += preloaded_injector
else
  warning('Allocations are not made to fail in the tests, as that needs glibc.')
endif

test('limits', cli_test_python,
  args: ['-B', files('test_limits.py')],
  depends: limits_needs,
  env: limits_env,
  protocol: 'tap',
  suite: 'faults',
  timeout: 600,
)
