import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/seed.ts'],
    // Generous, so that a busy machine never decides a test.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
