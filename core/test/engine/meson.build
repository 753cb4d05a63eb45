unit_tests += {
  'dispatcher': files('test_dispatcher.c', 'fixture.c'),
  'frames': files('test_frames.c', 'fixture.c'),
  'ladder': files('test_ladder.c', 'fixture.c'),
  'queries': files('test_queries.c', 'fixture.c'),
  'registration': files('test_registration.c', 'fixture.c'),
  'statistics': files('test_statistics.c', 'fixture.c'),
}
