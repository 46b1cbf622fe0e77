import fc from 'fast-check';

// Property tests are seeded so that a failure repeats; FUZZ_SEED and FUZZ_RUNS turn them into a fuzzer.
fc.configureGlobal({
  seed: Number(process.env.FUZZ_SEED ?? 20260728),
  numRuns: Number(process.env.FUZZ_RUNS ?? 200),
});
