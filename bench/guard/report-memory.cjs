// Preloaded into the guard, which then answers a message with its resident size and with what a full collection leaves.
process.on('message', () => {
  const resident = process.memoryUsage.rss();
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  process.send({ resident, live: heapUsed + external });
});
process.channel.unref();
