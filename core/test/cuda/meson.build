foreach name : ['faults', 'pictures', 'pipeline']
  program = executable('test_cuda_' + name, 'test_@0@.c'.format(name), 'rig.c', '../engine/fixture.c',
    dependencies: [test_dep, cuda_sim_dep],
  )
  test('cuda_' + name, run_cmocka, args: program, protocol: 'tap', suite: 'sim', timeout: 600)
endforeach

test('cuda_no_spills', find_program('python3'),
  args: [files('check_spills.py'), ','.join(gpu_architectures), cuda_reports],
  protocol: 'tap',
  suite: 'cuda',
)
