foreach name : ['destinations', 'layouts']
  unit_tests += {'report_' + name: files('test_@0@.c'.format(name)) + sandbox_sources}
endforeach
