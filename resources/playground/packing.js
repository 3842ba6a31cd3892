// Bytes to text and back, and compression.

/** @param {string} base64 */
export const fromBase64 = base64 => Uint8Array.from(atob(base64), each => each.charCodeAt(0));

/** @param {Uint8Array} bytes */
export const toBase64 = bytes => btoa(Array.from(bytes, each => String.fromCharCode(each)).join(""));

/** Passes bytes through a stream, and gives up past `most`, since a few bytes can unpack to gigabytes. */
export async function through(bytes, stream, most = Infinity) {
  const reader = new Blob([bytes]).stream().pipeThrough(stream).getReader(), parts = [];
  for (let size = 0, part = await reader.read(); !part.done; part = await reader.read()) {
    size += part.value.length;
    if (size > most) throw new RangeError("It is too large.");
    parts.push(part.value);
  }
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}
