checker = executable('checker', 'bench.c', 'check.c', 'main.c', 'pictures.c', 'trial.c',
  c_args: '-DCHECKER_CASES="@0@"'.format(meson.current_source_dir() / 'cases'),
  dependencies: test_dep,
)

foreach name : extractors
  if name != 'null'
    test('kernels_' + name, checker, args: name, protocol: 'tap', suite: 'checker', timeout: 600)
  endif
endforeach
