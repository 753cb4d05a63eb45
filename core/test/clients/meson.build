client_dep = declare_dependency(
  link_with: static_library('test_client',
    files('client.c', '../engine/fixture.c', '../model/toy.c') + sandbox_sources,
    dependencies: test_dep,
  ),
  dependencies: test_dep,
)

foreach name : ['gstreamer', 'libaom']
  test('client_' + name, run_cmocka,
    args: executable('test_' + name, 'test_@0@.c'.format(name), dependencies: client_dep),
    protocol: 'tap',
    suite: 'clients',
    timeout: 300,
  )
endforeach

if get_option('enable_cuda')
  test('client_ffmpeg_cuda', run_cmocka,
    args: executable('test_ffmpeg_cuda', 'test_ffmpeg_cuda.c', '../cuda/rig.c',
      dependencies: [client_dep, cuda_sim_dep],
    ),
    protocol: 'tap',
    suite: ['clients', 'sim'],
    timeout: 300,
  )
endif
