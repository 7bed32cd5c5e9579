// Asks for a key until one works.

import { request } from "./api.js";
import { byId } from "./dom.js";
import { session } from "./session.js";

export async function signIn() {
  let { refusal } = session;
  session.refusal = null;
  for (;;) {
    if (!session.key) session.key = await pastedKey(refusal);
    try {
      return (await request("{ currentKey { pin readOnly } }")).currentKey;
    } catch (error) {
      if (error.code !== "UNAUTHENTICATED") throw error;
      session.key = null;
      refusal = error.message;
    }
  }
}

function pastedKey(refusal) {
  const form = byId("sign-in");
  Object.assign(byId("refusal"), { textContent: refusal, hidden: !refusal });
  byId("starting").hidden = true;
  form.hidden = false;
  byId("key").focus();
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      const typed = byId("key").value.trim();
      resolve(typed.replace(/^Bearer\s+/i, ""));
      form.reset();
    };
  });
}
