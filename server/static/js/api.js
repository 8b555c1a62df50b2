// The page's only way to the server.

const PREFIX = "/api/v1";

async function call(method, path, body) {
  let response;
  try {
    response = await fetch(PREFIX + path, {
      method,
      headers: body && { "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
    });
  } catch {
    throw new Error("MemexQA isn’t answering. Check that it is still running.");
  }
  // The token was revoked: a fresh page drops what was shown and asks for a code.
  if (response.status === 401) location.reload();
  const reply = await response.json();
  if (!response.ok) throw Object.assign(new Error(reply.error), { status: response.status });
  return reply;
}

export const session = () => call("GET", "/session");
export const signIn = (code) => call("POST", "/session", { code, name: "Web browser" });
export const signOut = () => call("DELETE", "/session");
export const status = () => call("GET", "/status");
export const ask = (question, conversation) => call("POST", "/ask", { question, conversation });
export const search = (q, limit) => call("GET", `/search?${new URLSearchParams({ q, limit })}`);

/** The address of an item's "thumbnail", "preview" or "original". */
export const address = (item, form) => `${PREFIX}/items/${encodeURIComponent(item.id)}/${form}`;
