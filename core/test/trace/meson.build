unit_tests += {'profile': files('test_profile.c', '../engine/fixture.c')}

benchmark('range', executable('bench_range', 'bench_range.c', dependencies: libvmaf_private_dep))

if have_nvtx
  test('nvtx_balance', run_cmocka,
    args: executable('test_nvtx_balance', 'test_balance.c', '../cuda/rig.c', '../engine/fixture.c',
      dependencies: [test_dep, cuda_sim_dep],
    ),
    protocol: 'tap',
    suite: 'sim',
    timeout: 300,
  )
endif

trace_env = cli_test_env + {
  'PYTHONPATH': ':'.join(repo_root / 'tools', repo_root / 'tools/test'),
  'VMAF_HAVE_NVTX': have_nvtx ? '1' : '',
  'VMAF_LIBRARY': libvmaf.full_path(),
  'VMAF_SANITIZED': get_option('b_sanitize') == 'none' ? '' : '1',
}
trace_needs = [vmaf_cli, libvmaf]
if not is_disabler(cuda_sim_lib)
  trace_env += {'VMAF_CUDA_SIM': cuda_sim_dir, 'VMAF_CUDA_TWINS': ' '.join(cuda_extractors)}
  trace_needs += cuda_sim_lib
endif
foreach name : ['build_options', 'nsys', 'profile_flag']
  test('trace_' + name, cli_test_python,
    args: ['-B', files('test_@0@.py'.format(name))],
    depends: trace_needs,
    env: trace_env,
    protocol: 'tap',
    suite: 'trace',
    timeout: 600,
  )
endforeach
