library_sources += files(
  'collector.c',
  'context.c',
  'dispatcher.c',
  'output.c',
  'plan.c',
  'query.c',
  'register.c',
  'submit.c',
)
