// An OpenID Connect provider for tests: npm's oidc-provider, with a one-button sign-in page. A POST to /test says who
// signs in next, and what goes wrong. Arguments: the port, and the client's callback.
const crypto = require("node:crypto");
const http = require("node:http");
const {json} = require("node:stream/consumers");

const [port, callback] = process.argv.slice(2);
const issuer = `http://127.0.0.1:${port}`;
const newKey = () => crypto.generateKeyPairSync("rsa", {modulusLength: 2048}).privateKey;
const forgersKey = newKey();
let scene = {};

/** Gives an ID token with some claims replaced, signed anew. */
function forge(token, claims, key) {
  const [header, payload] = token.split(".");
  const changed = {...JSON.parse(Buffer.from(payload, "base64url")), ...claims};
  const signed = `${header}.${Buffer.from(JSON.stringify(changed)).toString("base64url")}`;
  return `${signed}.${crypto.sign("sha256", Buffer.from(signed), key).toString("base64url")}`;
}

/** Gives the handler of a provider that has a new key, and no other. */
function newProvider(Provider) {
  const key = newKey();
  const provider = new Provider(issuer, {
    clients: [{client_id: "flowledger", client_secret: "secret", redirect_uris: [callback]}],
    jwks: {keys: [{...key.export({format: "jwk"}), kid: crypto.randomUUID()}]},
    cookies: {keys: ["for tests"]},
    pkce: {required: () => true},
    features: {devInteractions: {enabled: false}},
    claims: {
      email: ["email", "email_verified"],
      profile: ["name", "preferred_username", "locale", "roles"],
      groups: ["groups"],
    },
    findAccount: (_, accountId) => ({accountId, claims: () => scene.claims}),
  });
  provider.use(async (ctx, next) => {
    if (ctx.path.startsWith("/interaction/")) return interact(provider, ctx);
    await next();
    if (ctx.body?.id_token && (scene.forged || scene.wrongKey)) {
      ctx.body.id_token = forge(ctx.body.id_token, scene.forged, scene.wrongKey ? forgersKey : key);
    }
    if (scene.wrongState && ctx.response.get("Location")?.startsWith(callback)) {
      ctx.set("Location", ctx.response.get("Location").replace("state=", "state=X"));
    }
  });
  return provider.callback();
}

async function interact(provider, ctx) {
  if (ctx.method === "GET") {
    ctx.body = `<!doctype html><title>Provider</title><form method="post"><button id="confirm">Sign in</button></form>`;
    return;
  }
  const {params} = await provider.interactionDetails(ctx.req, ctx.res);
  const grant = new provider.Grant({accountId: scene.claims.sub, clientId: params.client_id});
  grant.addOIDCScope(params.scope);
  const result = {login: {accountId: scene.claims.sub}, consent: {grantId: await grant.save()}};
  ctx.status = 303;
  ctx.redirect(await provider.interactionResult(ctx.req, ctx.res, scene.denies ? {error: "access_denied"} : result));
}

import(require.resolve("oidc-provider")).then(({default: Provider}) => {
  let serve = newProvider(Provider);
  const server = http.createServer(async (request, response) => {
    // Nobody stays signed in here, so one browser can be many people.
    request.headers.cookie = request.headers.cookie?.replace(/_session[^;]*;?/g, "") ?? "";
    if (request.url !== "/test") return serve(request, response);
    scene = await json(request);
    if (scene.rotates) serve = newProvider(Provider);
    response.end();
  });
  server.listen(port, "127.0.0.1");
});
