sandbox_sources = files('sandbox.c')

foreach name : ['folders', 'loading', 'official', 'prediction']
  unit_tests += {'model_' + name: files('test_@0@.c'.format(name), 'toy.c') + sandbox_sources}
endforeach
