// Any program can take the daemon's port while it is stopped. So before the token or a page is sent, the
// program there must show that it knows the token already.

/** @param {ArrayBuffer} bytes */
const hex = (bytes) =>
  Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * @param {number} port
 * @param {string} token
 * @returns {Promise<{query: string, proof: string}>} What to ask, and what the true daemon answers.
 */
export async function challenge(port, token) {
  const encoder = new TextEncoder();
  const secret = await crypto.subtle.digest("SHA-256", encoder.encode(token));
  const key = await crypto.subtle.importKey("raw", secret, { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
  const nonce = crypto.randomUUID();
  return {
    query: `key=${hex(await crypto.subtle.digest("SHA-256", secret))}&nonce=${nonce}`,
    proof: hex(await crypto.subtle.sign("HMAC", key, encoder.encode(`${port} ${nonce}`))),
  };
}
