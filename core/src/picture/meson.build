library_sources += files('picture.c', 'picture_pool.c')
