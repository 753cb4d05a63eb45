# These are made from `vmaf --help`, so the table of flags stays the only list of them.
if not meson.can_run_host_binaries()
  message('The man page and shell completion are left out, as vmaf cannot run on this machine.')
  subdir_done()
endif

manual_pages = {
  'bash': ['vmaf.bash', get_option('datadir') / 'bash-completion/completions'],
  'fish': ['vmaf.fish', get_option('datadir') / 'fish/vendor_completions.d'],
  'zsh': ['_vmaf', get_option('datadir') / 'zsh/site-functions'],
}
if get_option('enable_docs')
  manual_pages += {'man': ['vmaf.1', get_option('mandir') / 'man1']}
endif

foreach kind, page : manual_pages
  custom_target(
    input: kind + '.in',
    output: page[0],
    command: [find_program('python3'), files('generate.py'), kind, '@INPUT@', '@OUTPUT@',
              meson.project_version(), vmaf_cli],
    install: true,
    install_dir: page[1],
    install_tag: kind == 'man' ? 'man' : 'completion',
  )
endforeach
