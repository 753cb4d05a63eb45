# The readers' share of the job library.
media_sources = files(
  'align.c',
  'align_check.c',
  'align_path.c',
  'align_queue.c',
  'align_record.c',
  'align_sketch.c',
  'messages.c',
  'planar.c',
  'raw.c',
  'reader.c',
  'source.c',
  'y4m.c',
)
media_deps = []
