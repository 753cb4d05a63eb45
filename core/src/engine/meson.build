library_sources += files(
  'aggregates.c',
  'backend.c',
  'collector.c',
  'context.c',
  'crew.c',
  'dispatcher.c',
  'frame.c',
  'ladder.c',
  'output.c',
  'plan.c',
  'pool.c',
  'query.c',
  'register.c',
  'statistics.c',
  'submit.c',
  'task.c',
)
cuda_sources += files('cuda_accelerator.c', 'cuda_calls.c', 'cuda_pipeline.c', 'cuda_wait.c')
if not get_option('enable_cuda')
  library_sources += files('no_cuda.c')
endif
