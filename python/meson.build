# The package `vmaf`. A wheel holds the files that are tagged python-runtime here, and no others.

package_dir = python.get_install_dir() / 'vmaf'

package_targets = [
  python.extension_module('_native',
    files(
      '../tools/vmaf/arguments.c',
      '../tools/vmaf/flags.c',
      'native/bare_job.c',
      'native/frames.c',
      'native/job.c',
      'native/module.c',
      'native/reader.c',
      'native/scores.c',
      'native/session.c',
    ),
    c_args: get_option('enable_cuda') ? ['-DVMAF_PYTHON_CUDA'] : [],
    dependencies: [job_dep, python_dep],
    # Another libvmaf in the process, such as PyAV's, must neither see nor replace our functions.
    link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
    subdir: 'vmaf',
    install: true,
    install_tag: 'python-runtime',
  ),
]

# The command and the extension both look for the decoders' modules in their own folder.
foreach target : [vmaf_cli] + media_modules
  package_targets += custom_target('python-' + target.name(),
    input: target,
    output: fs.name(target.full_path()),
    command: ['cp', '@INPUT@', '@OUTPUT@'],
    install: true,
    install_dir: package_dir,
    install_tag: 'python-runtime',
  )
endforeach
alias_target('python-package', package_targets)

python.install_sources(repo_root / 'resource/models.txt', subdir: 'vmaf')
python.install_sources(
  'vmaf/__init__.py',
  'vmaf/__main__.py',
  'vmaf/_cli/__init__.py',
  'vmaf/_cli/batch.py',
  'vmaf/_cli/compare.py',
  'vmaf/_cli/models.py',
  'vmaf/_command.py',
  'vmaf/_curves.py',
  'vmaf/_device_arrays.py',
  'vmaf/_errors.py',
  'vmaf/_feature_names.py',
  'vmaf/_files.py',
  'vmaf/_frames.py',
  'vmaf/_native.pyi',
  'vmaf/_options.py',
  'vmaf/_plots.py',
  'vmaf/_progress.py',
  'vmaf/_reading.py',
  'vmaf/_regression.py',
  'vmaf/_result.py',
  'vmaf/_scorer.py',
  'vmaf/_scoring.py',
  'vmaf/_trace.py',
  'vmaf/_training.py',
  'vmaf/_waiting.py',
  'vmaf/approx/__init__.py',
  'vmaf/approx/check.py',
  'vmaf/approx/clips.py',
  'vmaf/approx/fit.py',
  'vmaf/batch/__init__.py',
  'vmaf/batch/_job_list.py',
  'vmaf/batch/_processes.py',
  'vmaf/batch/_runner.py',
  'vmaf/batch/_store.py',
  'vmaf/batch/_tasks.py',
  'vmaf/bench.py',
  'vmaf/models.py',
  'vmaf/py.typed',
  'vmaf/roofline.py',
  preserve_path: true,
)
