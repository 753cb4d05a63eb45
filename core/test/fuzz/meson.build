if host_machine.system() != 'linux'
  subdir_done()
endif

fuzz_dep = declare_dependency(
  sources: files('fuzz.c', 'fuzz_media.c', 'fuzz_model.c', 'fuzz_recipe.c'),
  include_directories: include_directories('../support'),
  dependencies: [job_dep, libvmaf_private_dep],
)

test('fuzz_replay', executable('fuzz_replay', 'replay.c', dependencies: fuzz_dep),
  args: 'corpus',
  workdir: meson.current_source_dir(),
  protocol: 'tap',
  suite: 'fuzz',
  timeout: 300,
)

if cc.get_id() == 'clang'
  executable('fuzzer', 'libfuzzer.c',
    dependencies: fuzz_dep,
    link_args: '-fsanitize=fuzzer',
    build_by_default: false,
  )
endif
