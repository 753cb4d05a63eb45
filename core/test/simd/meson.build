# Tests of vector code that the checker's random pictures would seldom reach, once per instruction set.
foreach level, args : simd_levels
  program = executable('test_vif_terms_' + level, 'test_vif_terms.c',
    c_args: '-DSIMD_LEVEL=VMAF_ISA_' + level.to_upper(),
    link_with: static_library('vif_terms_' + level, 'vif_terms.c',
      c_args: args + ['-DSIMD_' + level.to_upper()],
      dependencies: test_dep,
    ),
    dependencies: test_dep,
  )
  test('vif_terms_' + level, run_cmocka, args: program, protocol: 'tap', suite: 'checker')
endforeach
