checker = executable('checker', 'bench.c', 'check.c', 'main.c', 'pictures.c', 'trial.c',
  get_option('enable_cuda') ? 'device.c' : 'no_device.c',
  c_args: '-DCHECKER_CASES="@0@"'.format(meson.current_source_dir() / 'cases'),
  dependencies: test_dep,
)

foreach name : extractors
  if name != 'null'
    test('kernels_' + name, checker, args: name, protocol: 'tap', suite: 'checker', timeout: 600)
  endif
endforeach

foreach name : get_option('enable_cuda') ? cuda_extractors : []
  test('kernels_@0@_cuda'.format(name), checker,
    args: ['--isa', 'cuda', '--thin', '4', name],
    depends: cuda_sim_lib,
    env: {'LD_LIBRARY_PATH': cuda_sim_dir},
    protocol: 'tap',
    suite: 'sim',
    timeout: 600,
  )
endforeach
