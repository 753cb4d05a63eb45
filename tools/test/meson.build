if not get_option('enable_tests')
  subdir_done()
endif

cli_test_python = find_program('python3')
foreach name : ['arguments', 'determinism', 'inputs', 'metrics', 'outputs', 'terminal']
  test('cli_' + name, cli_test_python,
    args: ['-B', files('test_@0@.py'.format(name))],
    env: {'VMAF_CLI': vmaf_cli.full_path()},
    depends: vmaf_cli,
    protocol: 'tap',
    suite: 'cli',
    timeout: 300,
  )
endforeach
