/** Who is signed in: the reply of /session. Only the `owner` may manage folders and devices. */
export const session = {};
