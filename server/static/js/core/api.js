// The page's only way to the server.

const PREFIX = "/api/v1";

/** `status` is 0 when the server did not answer. */
const refusal = (message, status) => Object.assign(new Error(message), { status });
const away = () => refusal("MemexQA isn’t answering. Check that it is still running.", 0);

/** A query string with its "?". Absent values are left out. */
export function queryString(values = {}) {
  const text = String(new URLSearchParams(Object.entries(values).filter(([, value]) => (value ?? "") !== "")));
  return text && `?${text}`;
}

async function send(method, path, body) {
  const json = body !== undefined && !(body instanceof FormData);
  const response = await fetch(PREFIX + path, {
    method,
    headers: json ? { "Content-Type": "application/json" } : {},
    body: json ? JSON.stringify(body) : body,
  }).catch(() => Promise.reject(away()));
  // The token was revoked: a fresh page drops what was shown and asks for a code.
  if (response.status === 401) location.reload();
  if (response.ok) return response;
  throw refusal((await read(response)).error, response.status);
}

const read = (response) => response.json().catch(() => Promise.reject(away()));

export const get = (path, query) => send("GET", path + queryString(query)).then(read);
export const remove = (path, query) => send("DELETE", path + queryString(query)).then(read);
export const post = (path, body) => send("POST", path, body).then(read);
export const put = (path, body) => send("PUT", path, body).then(read);
export const patch = (path, body) => send("PATCH", path, body).then(read);

/** The JSON lines of a streamed reply, each as it arrives. */
export async function* lines(path, body) {
  const reader = (await send("POST", path, body)).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value, done } = await reader.read().catch(() => Promise.reject(away()));
    if (done) return;
    const whole = (rest + value).split("\n");
    rest = whole.pop();
    for (const line of whole.map((text) => JSON.parse(text))) {
      if (line.error) throw refusal(line.error, 503);
      yield line;
    }
  }
}

/** The address of an item's "thumbnail", "preview", "video" or "original". */
export const itemAddress = (id, form, query) => `${PREFIX}/items/${id}/${form}${queryString(query)}`;
export const faceAddress = (id) => `${PREFIX}/faces/${id}/picture`;
