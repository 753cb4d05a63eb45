library_sources += files('pooling.c', 'series.c', 'table.c')
