tools_include = include_directories('.')

subdir('media')
subdir('job')

# Everything between files and scores. It never prints or exits, so that any front end can use it.
job_library = static_library('vmaf_job',
  files(
    'job/backend.c',
    'job/contexts.c',
    'job/conversions.c',
    'job/cores.c',
    'job/encode.c',
    'job/gates.c',
    'job/inputs.c',
    'job/job.c',
    'job/metrics.c',
    'job/nearest.c',
    'job/output.c',
    'job/pairs.c',
    'job/presets.c',
    'job/profile.c',
    'job/recipe.c',
    'job/run.c',
    'job/selection.c',
    'job/submit.c',
    'job/summary.c',
    'job/tags.c',
    'job/text.c',
    'job/warnings.c',
  ),
  media_sources,
  report_sources,
  include_directories: tools_include,
  dependencies: [libvmaf_static_dep, jansson_dep, math_dep, media_deps, report_deps],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
job_dep = declare_dependency(
  link_with: job_library,
  include_directories: tools_include,
  dependencies: [libvmaf_static_dep, jansson_dep, math_dep, media_deps, report_deps],
)

vmaf_cli = executable('vmaf',
  files(
    'vmaf/arguments.c',
    'vmaf/flags.c',
    'vmaf/interruption.c',
    'vmaf/listings.c',
    'vmaf/main.c',
    'vmaf/profile.c',
    'vmaf/results.c',
    'vmaf/terminal.c',
  ),
  dependencies: job_dep,
  install: true,
)

subdir('test')
