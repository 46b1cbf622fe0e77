/** `fail` outranks `incomplete`, so a pipeline that tolerates a flaky server still stops on a finding. */
export const EXIT = { pass: 0, fail: 1, error: 2, incomplete: 3 } as const;
