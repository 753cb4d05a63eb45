unit_tests += {'layout': files('test_layout.c')}

# Programs outside the build cannot link a sanitized library.
if (get_option('b_sanitize') == 'none' and not get_option('b_coverage')
    and get_option('default_library') == 'both' and get_option('enable_docs')
    and host_machine.system() == 'linux' and not meson.is_subproject() and not meson.is_cross_build())
  test('install', cli_test_python,
    args: ['-B', files('test_install.py')],
    env: cli_test_env + {
      'PYTHONPATH': ':'.join(repo_root / 'tools', repo_root / 'tools/test'),
      'VMAF_BUILD': meson.project_build_root(),
    },
    protocol: 'tap',
    suite: 'install',
    timeout: 600,
  )
endif
