// This browser's proof that it is paired: a key that it made, and that no script can read.

/** @typedef {{publicKey: string, sign(text: string): Promise<string>}} Identity */

/** @param {ArrayBuffer} bytes */
function base64(bytes) {
  return btoa(String.fromCharCode(...new Uint8Array(bytes)));
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @returns {Promise<Identity>} */
async function load() {
  const opening = indexedDB.open("agent-dial", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("keys");
  const [database, fresh] = await Promise.all([
    result(opening),
    crypto.subtle.generateKey({ name: "ECDSA", namedCurve: "P-256" }, false, ["sign"]),
  ]);
  // One transaction, so that two new tabs agree on the key.
  const store = database.transaction("keys", "readwrite").objectStore("keys");
  /** @type {CryptoKeyPair} */
  const keys = (await result(store.get("device"))) ?? (await result(store.put(fresh, "device")).then(() => fresh));
  database.close();
  return {
    publicKey: base64(await crypto.subtle.exportKey("raw", keys.publicKey)),
    sign: async (text) =>
      base64(
        await crypto.subtle.sign({ name: "ECDSA", hash: "SHA-256" }, keys.privateKey, new TextEncoder().encode(text)),
      ),
  };
}

/** @type {Promise<Identity> | undefined} */
let loaded;

export function identity() {
  loaded ??= load();
  return loaded;
}
