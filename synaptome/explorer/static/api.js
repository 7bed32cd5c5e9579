// Queries and mutations.

import { session } from "./session.js";
import { emit } from "./state.js";

export const ENDPOINT = new URL("graphql", location.href).href;
export const SOCKET = ENDPOINT.replace(/^http/, "ws");

class ApiError extends Error {
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

export async function request(query, variables = {}) {
  if (!/^[!-~]+$/.test(session.key)) throw new ApiError("That is not a key.", "UNAUTHENTICATED");
  const reply = await fetch(ENDPOINT, {
    method: "POST",
    headers: {
      Authorization: `Bearer ${session.key}`,
      "Content-Type": "application/json",
      "X-Synaptome-Device-Zone": Intl.DateTimeFormat().resolvedOptions().timeZone,
    },
    body: JSON.stringify({ query, variables }),
  }).catch(() => {
    throw new ApiError("The server can't be reached.", "UNAVAILABLE");
  });
  const { data, errors } = await reply.json().catch(() => {
    throw new ApiError(`The server answered ${reply.status}.`, "UNAVAILABLE");
  });
  if (!errors) return data;
  const error = new ApiError(errors[0].message, errors[0].extensions?.code);
  if (error.code === "UNAUTHENTICATED") emit("refused", error.message);
  throw error;
}
