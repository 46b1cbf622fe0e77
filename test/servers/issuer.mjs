// An OAuth authorization server on loopback that approves every login, and an MCP server that trusts it.
import { createHash, randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { plainHandler, sendJson, serve } from './remote.mjs';

/** `metadata` and `answer` replace fields of its metadata and of its answer to the browser; null removes one. */
export async function startIssuer({ metadata = {}, answer = {}, expiresIn = 3600, clients = {} } = {}) {
  const codes = new Map();
  const refreshTokens = new Map();
  const issuer = { accessTokens: new Map(), grants: [], registrations: [], issued: [] };
  const withoutNulls = (fields) => Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));

  const issue = (response, grant) => {
    const tokens = { access_token: `access-${randomUUID()}`, refresh_token: `refresh-${randomUUID()}` };
    issuer.accessTokens.set(tokens.access_token, grant);
    refreshTokens.set(tokens.refresh_token, grant);
    issuer.issued.push(...Object.values(tokens));
    sendJson(response, { ...tokens, token_type: 'Bearer', expires_in: expiresIn });
  };
  const take = (map, key) => [map.get(key), map.delete(key)][0];

  const routes = {
    '/.well-known/oauth-authorization-server': ({ response }) =>
      sendJson(
        response,
        withoutNulls({
          issuer: issuer.origin,
          authorization_endpoint: `${issuer.origin}/authorize`,
          token_endpoint: `${issuer.origin}/token`,
          registration_endpoint: `${issuer.origin}/register`,
          response_types_supported: ['code'],
          code_challenge_methods_supported: ['S256'],
          authorization_response_iss_parameter_supported: true,
          ...metadata,
        }),
      ),
    '/register': ({ response, body }) => {
      issuer.registrations.push(JSON.parse(body));
      sendJson(response, { ...JSON.parse(body), client_id: 'registered' }, 201);
    },
    '/authorize': ({ response, query }) => {
      const code = randomUUID();
      codes.set(code, query);
      const back = new URLSearchParams(withoutNulls({ code, state: query.state, iss: issuer.origin, ...answer }));
      response.writeHead(302, { location: `${query.redirect_uri}?${back}` }).end();
    },
    '/token': ({ request, response, body }) => {
      const form = Object.fromEntries(new URLSearchParams(body));
      const [id = form.client_id, secret] = request.headers.authorization
        ? atob(request.headers.authorization.slice(6)).split(':')
        : [];
      issuer.grants.push({ ...form, client_id: id });
      if (clients[id] !== secret)
        return sendJson(response, { error: 'invalid_client', error_description: `bad ${secret}` }, 401);
      const asked = take(codes, form.code);
      const proof = createHash('sha256')
        .update(form.code_verifier ?? '')
        .digest('base64url');
      const grant = {
        authorization_code: asked?.code_challenge === proof && asked.resource === form.resource && asked,
        refresh_token: take(refreshTokens, form.refresh_token),
        client_credentials: secret !== undefined && form,
      }[form.grant_type];
      return grant ? issue(response, grant) : sendJson(response, { error: 'invalid_grant' }, 400);
    },
  };
  const server = await serve(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, issuer.origin);
    const route = routes[pathname] ?? (() => response.writeHead(404).end());
    route({ request, response, query: Object.fromEntries(searchParams), body: await text(request) });
  });
  return Object.assign(issuer, server, { revokeAll: () => [issuer.accessTokens.clear(), refreshTokens.clear()] });
}

/** Set `issuer` on the result to move the server to another one. `apiKey` is accepted in place of a token. */
export async function startProtected(issuer, { handler = plainHandler(), resource, scope, apiKey } = {}) {
  const state = { issuer };
  const server = await serve((request, response) => {
    if (request.url === '/about') {
      return sendJson(response, { resource: resource ?? state.url, authorization_servers: [state.issuer.origin] });
    }
    if (apiKey !== undefined && request.headers['x-api-key'] === apiKey) return handler(request, response);
    const grant = state.issuer.accessTokens.get(request.headers.authorization?.replace('Bearer ', ''));
    const challenge = (status, extra = '') =>
      response
        .writeHead(status, { 'www-authenticate': `Bearer resource_metadata="${state.origin}/about"${extra}` })
        .end();
    if (grant?.resource !== state.url) return challenge(401);
    if (scope !== undefined && grant.scope !== scope)
      return challenge(403, `, error="insufficient_scope", scope="${scope}"`);
    return handler(request, response);
  });
  return Object.assign(state, server);
}
