unit_tests += {
  'options': files('test_options.c'),
  'picture': files('test_picture.c'),
  'score_table': files('test_score_table.c'),
}
