if not get_option('enable_tests')
  subdir_done()
endif

cli_test_python = find_program('python3')
cli_test_env = {'VMAF_CLI': vmaf_cli.full_path()}
cli_tests = [
  'arguments', 'determinism', 'gates', 'inputs', 'interruption', 'ladders', 'metrics', 'mistakes',
  'outputs', 'report', 'selection', 'terminal',
]

cli_tests += ['changing_files', 'many_readers', 'mapping']

# With CUDA, the simulator's folder declares this one.
cli_cuda_test = files('test_cuda.py')
if not get_option('enable_cuda')
  cli_tests += 'cuda'
endif

foreach name : cli_tests
  test('cli_' + name, cli_test_python,
    args: ['-B', files('test_@0@.py'.format(name))],
    env: cli_test_env,
    depends: vmaf_cli,
    protocol: 'tap',
    suite: 'cli',
    timeout: 300,
  )
endforeach

# core/test/ warns when cmocka is missing.
media_cmocka_dep = dependency('cmocka', required: false, disabler: true)
test('align', find_program(repo_root / 'core/test/support/run_cmocka.sh'),
  args: executable('test_align', 'test_align.c', dependencies: [job_dep, media_cmocka_dep]),
  protocol: 'tap',
  suite: 'unit',
  timeout: 300,
)

# The one file that differs comes before the job library's own.
cli_without_decoders = executable('vmaf-without-decoders', files('../media/module.c'),
  objects: vmaf_cli.extract_all_objects(recursive: false),
  include_directories: include_directories('bare'),
  dependencies: job_dep,
)
foreach name : ['decoding', 'scaling']
  test('cli_' + name, cli_test_python,
    args: ['-B', files('test_@0@.py'.format(name))],
    env: cli_test_env,
    depends: [vmaf_cli, cli_without_decoders],
    protocol: 'tap',
    suite: 'cli',
    timeout: 300,
  )
endforeach
