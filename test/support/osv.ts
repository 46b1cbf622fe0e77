import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** The OSV API on loopback, with one record a page. `records` is keyed by "name version"; `fault` replaces every answer. */
export async function startOsv(records, fault = null) {
  const batches = [];
  const page = ({ package: { name }, version, page_token: token = '0' }) => {
    const found = records[`${name} ${version}`] ?? [];
    const at = Number(token);
    return found.length === 0
      ? {}
      : { vulns: [{ id: found[at].id }], ...(at + 1 < found.length && { next_page_token: `${at + 1}` }) };
  };
  const server = createServer(async (request, response) => {
    if (fault !== null) return response.writeHead(fault.status).end(fault.body);
    if (request.url !== '/v1/querybatch') {
      return response.end(
        JSON.stringify(
          Object.values(records)
            .flat()
            .find(({ id }) => request.url === `/v1/vulns/${id}`),
        ),
      );
    }
    const { queries } = await json(request);
    batches.push(queries);
    return response.writeHead(queries.length > 1000 ? 400 : 200).end(JSON.stringify({ results: queries.map(page) }));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, batches };
}
