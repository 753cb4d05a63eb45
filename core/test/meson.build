if not get_option('enable_tests')
  subdir_done()
endif
cmocka_dep = dependency('cmocka', required: false)
if not cmocka_dep.found()
  warning('cmocka was not found, so the tests are not built (Debian: libcmocka-dev).')
  subdir_done()
endif

subdir('support')

cuda_sim_lib = disabler()
if get_option('enable_cuda')
  subdir('cuda_sim')
  subdir('cuda')
endif
subdir('bench')

# Each folder adds {name: sources} for its cmocka programs.
unit_tests = {}
foreach folder : ['base', 'engine', 'model', 'report', 'checker', 'simd', 'trace']
  subdir(folder)
endforeach
# For programs that have cases on the simulator, if there is one.
sim_if_any = []
sim_env = {}
if not is_disabler(cuda_sim_lib)
  sim_if_any = [cuda_sim_lib]
  sim_env = {'LD_LIBRARY_PATH': cuda_sim_dir, 'VMAF_CUDA_SIM': cuda_sim_dir}
endif
foreach folder : ['abi', 'clients', 'faults', 'fuzz', 'threads']
  subdir(folder)
endforeach
foreach name : extractors
  if name != 'null' # which computes nothing; the engine's tests use it
    unit_tests += {name: files('feature/test_@0@.c'.format(name))}
  endif
endforeach
unit_tests += {'damage_map': files('feature/test_damage_map.c')}

foreach name, sources : unit_tests
  test(name, run_cmocka,
    args: executable('test_' + name, sources, dependencies: test_dep),
    protocol: 'tap',
    suite: 'unit',
    timeout: 300,
  )
endforeach
