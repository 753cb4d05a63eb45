# The readers' share of the job library.
media_sources = files(
  'messages.c',
  'planar.c',
  'raw.c',
  'reader.c',
  'source.c',
  'y4m.c',
)
media_deps = []
